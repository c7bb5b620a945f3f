#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

static size_t countDynamicDims(TypeRange encodings) {
  size_t count = 0;
  for (Type encoding : encodings)
    if (auto shaped = dyn_cast<ShapedType>(encoding);
        shaped && shaped.hasRank())
      count += shaped.getNumDynamicDims();
  return count;
}

static LogicalResult verifyDims(Operation *op, TypeRange encodings,
                                ValueRange dims) {
  return verifyCounts(op, "dynamic dimensions", countDynamicDims(encodings),
                      dims.size());
}

static SmallVector<Type> getTypes(ArrayAttr types) {
  return llvm::to_vector(types.getAsValueRange<TypeAttr>());
}

/// Parses the `{%dim, ...} in` after an encoding.
static ParseResult parseDimsIn(OpAsmParser &parser, OperandList &dims) {
  return failure(
      parser.parseOperandList(dims, AsmParser::Delimiter::OptionalBraces) ||
      parser.parseKeyword("in"));
}

/// Prints `encoding{%dim, ...} in `, and drops the dims that it used.
static void printEncodingIn(OpAsmPrinter &printer, Attribute encoding,
                            ValueRange &dims) {
  Type type = cast<TypeAttr>(encoding).getValue();
  printer << type;
  if (size_t count = countDynamicDims(type)) {
    printer << '{' << dims.take_front(count) << '}';
    dims = dims.drop_front(count);
  }
  printer << " in ";
}

static ParseResult parseTraced(OpAsmParser &parser, OperandList &resources,
                               TypeList &types, OperandList &sizes,
                               ArrayAttr &encodings, OperandList &dims) {
  SmallVector<Type> list;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return failure(parser.parseOperand(resources.emplace_back()) ||
                       parser.parseColonType(list.emplace_back()) ||
                       parseDimsIn(parser, dims) ||
                       parser.parseType(types.emplace_back()) ||
                       parseSizeOf(parser, types.back(), &sizes));
      }))
    return failure();
  encodings = parser.getBuilder().getTypeArrayAttr(list);
  return success();
}

static void printTraced(OpAsmPrinter &printer, Operation *,
                        ValueRange resources, TypeRange types, ValueRange sizes,
                        ArrayAttr encodings, ValueRange dims) {
  printLines(printer, "[]", resources.size(), [&](unsigned i) {
    printer << resources[i] << " : ";
    printEncodingIn(printer, encodings[i], dims);
    printer << types[i] << '{' << sizes[i] << '}';
  });
}

LogicalResult TensorTraceOp::verify() {
  return failure(failed(verifyCounts(*this, "tensors", getResources().size(),
                                     {getResourceSizes().size(),
                                      getResourceEncodings().size()})) ||
                 failed(verifyDims(*this, getTypes(getResourceEncodings()),
                                   getResourceEncodingDims())));
}

static ParseResult parseEncodedSignature(
    OpAsmParser &parser, ArrayRef<Operand> operands, TypeList &operandTypes,
    OperandList &operandSizes, ArrayAttr &operandEncodings,
    OperandList &operandDims, TypeList &resultTypes, OperandList &resultSizes,
    ArrayAttr &resultEncodings, OperandList &resultDims, ArrayAttr &ties) {
  SmallVector<Type> inputs, outputs;
  SmallVector<int64_t> positions;
  auto parseInput = [&]() -> ParseResult {
    Type &type = operandTypes.emplace_back();
    if (parser.parseType(type))
      return failure();
    if (!isa<TensorType>(type)) {
      inputs.push_back(util::UnusedType::get(parser.getContext()));
      return parseSizeOf(parser, type, &operandSizes);
    }
    inputs.push_back(type);
    return failure(parseDimsIn(parser, operandDims) || parser.parseType(type) ||
                   parseSizeOf(parser, type, &operandSizes));
  };
  auto parseOutput = [&]() -> ParseResult {
    return failure(parser.parseType(outputs.emplace_back()) ||
                   parseDimsIn(parser, resultDims) ||
                   parseResultType(parser, operands, operandTypes,
                                   resultTypes.emplace_back(),
                                   positions.emplace_back()) ||
                   parseSizeOf(parser, resultTypes.back(), &resultSizes));
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseInput) ||
      parser.parseArrow() || parseOneOrList(parser, parseOutput))
    return failure();
  Builder &builder = parser.getBuilder();
  operandEncodings = builder.getTypeArrayAttr(inputs);
  resultEncodings = builder.getTypeArrayAttr(outputs);
  if (!positions.empty())
    ties = builder.getIndexArrayAttr(positions);
  return success();
}

static void printEncodedSignature(
    OpAsmPrinter &printer, Operation *, ValueRange operands,
    TypeRange operandTypes, ValueRange operandSizes, ArrayAttr operandEncodings,
    ValueRange operandDims, TypeRange resultTypes, ValueRange resultSizes,
    ArrayAttr resultEncodings, ValueRange resultDims, ArrayAttr ties) {
  auto printInput = [&](unsigned i) {
    if (isa<TensorType>(cast<TypeAttr>(operandEncodings[i]).getValue()))
      printEncodingIn(printer, operandEncodings[i], operandDims);
    printer << operandTypes[i];
    printSizeOf(printer, operandTypes[i], operandSizes);
  };
  printOneOrList(printer, operands.size(), printInput, /*forceList=*/true);
  printer << " -> ";
  printOneOrList(printer, resultTypes.size(), [&](unsigned i) {
    printEncodingIn(printer, resultEncodings[i], resultDims);
    printResultType(printer, operands, resultTypes[i], getListedTie(ties, i));
    printSizeOf(printer, resultTypes[i], resultSizes);
  });
}

LogicalResult TensorDispatchOp::verify() {
  SmallVector<Type> inputs = getTypes(getOperandEncodings());
  SmallVector<Type> outputs = getTypes(getResultEncodings());
  TypeRange operands = getMixedOperands().getTypes();
  if (failed(verifyCounts(*this, "operands", operands.size(), inputs.size())) ||
      failed(verifyCounts(*this, "resource operands", countResources(operands),
                          getOperandSizes().size())) ||
      failed(verifyCounts(*this, "results", getNumResults(),
                          {outputs.size(), getResultSizes().size()})) ||
      failed(verifyDims(*this, inputs, getOperandEncodingDims())) ||
      failed(verifyDims(*this, outputs, getResultEncodingDims())) ||
      failed(verifyResourceTies(*this, getTiedOperandsAttr(), operands,
                                getResultTypes())))
    return failure();
  for (auto [index, output] : llvm::enumerate(outputs)) {
    int64_t tie = getListedTie(getTiedOperandsAttr(), index);
    if (tie != kUntied && inputs[tie] != output)
      return emitOpError() << llvm::formatv(
                 "the {0}-th operandEncoding ({1}) does not match the "
                 "resultEncoding ({2})",
                 tie, inputs[tie], output);
  }
  return success();
}

LogicalResult
TensorDispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyEntryPoints(*this, getEntryPoints(), getWorkload().size(),
                           symbols);
}

void addTensorOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/TensorOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/TensorOps.cpp.inc"
