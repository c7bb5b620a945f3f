#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

/// The keywords of accesses, by their value: bit 0 reads and bit 1 writes.
static constexpr std::array<StringLiteral, 4> kAccessNames = {"", "ro", "wo",
                                                              "rw"};

static int64_t getAccess(ArrayAttr accesses, unsigned index) {
  return cast<IntegerAttr>(accesses[index]).getInt();
}

namespace {
/// Parses operands of the form `ro %resource[%offset for %length]`.
struct AccessParser {
  OpAsmParser &parser;
  OperandList &operands, &offsets, &lengths;
  SmallVector<int32_t> accesses;

  ParseResult parse(bool allowScalar) {
    StringRef keyword;
    if (parser.parseOptionalKeyword(&keyword, {"ro", "wo", "rw"})) {
      if (allowScalar)
        return parser.parseOperand(operands.emplace_back());
      return parser.emitError(parser.getCurrentLocation(),
                              "expected 'ro', 'wo' or 'rw'");
    }
    accesses.push_back(static_cast<int32_t>(llvm::find(kAccessNames, keyword) -
                                            kAccessNames.begin()));
    return failure(parser.parseOperand(operands.emplace_back()) ||
                   parser.parseLSquare() ||
                   parseRange(parser, offsets, nullptr, lengths));
  }
};
} // namespace

static ParseResult parseBindings(OpAsmParser &parser, OperandList &resources,
                                 TypeList &types, OperandList &sizes,
                                 OperandList &offsets, OperandList &lengths,
                                 ArrayAttr &accesses) {
  AccessParser entries{parser, resources, offsets, lengths};
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces, [&] {
        return failure(entries.parse(/*allowScalar=*/false) ||
                       parser.parseColonType(types.emplace_back()) ||
                       parseSizeOf(parser, types.back(), &sizes));
      }))
    return failure();
  accesses = parser.getBuilder().getI32ArrayAttr(entries.accesses);
  return success();
}

static void printBindings(OpAsmPrinter &printer, Operation *,
                          ValueRange resources, TypeRange types,
                          ValueRange sizes, ValueRange offsets,
                          ValueRange lengths, ArrayAttr accesses) {
  printLines(printer, "{}", resources.size(), [&](unsigned i) {
    printer << kAccessNames[getAccess(accesses, i)] << ' ' << resources[i];
    printRange(printer, offsets[i], {}, lengths[i]);
    printer << " : " << types[i] << '{' << sizes[i] << '}';
  });
}

template <typename OpT>
static LogicalResult verifyBindings(OpT op) {
  return verifyCounts(
      op, "resources", op.getResources().size(),
      {op.getResourceSizes().size(), op.getResourceOffsets().size(),
       op.getResourceLengths().size(), op.getResourceAccesses().size()});
}

template <typename OpT>
static void getBindingEffects(OpT op, EffectList &effects) {
  for (auto [index, resource] : llvm::enumerate(op.getResourcesMutable())) {
    int64_t access = getAccess(op.getResourceAccesses(), index);
    if (access & 1)
      effects.emplace_back(MemoryEffects::Read::get(), &resource);
    if (access & 2)
      effects.emplace_back(MemoryEffects::Write::get(), &resource);
  }
}

LogicalResult CmdCollectiveOp::verify() { return verifyBindings(*this); }

void CmdCollectiveOp::getEffects(EffectList &effects) {
  getBindingEffects(*this, effects);
  effects.emplace_back(MemoryEffects::Write::get(), &getChannelMutable());
}

LogicalResult CmdDispatchOp::verify() { return verifyBindings(*this); }

void CmdDispatchOp::getEffects(EffectList &effects) {
  getBindingEffects(*this, effects);
}

LogicalResult CmdDispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyEntryPoints(*this, getEntryPoints(), getWorkload().size(),
                           symbols, getResources().size());
}

ParseResult CmdFuncOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction(parser, state, FunctionStyle::Command);
}

void CmdFuncOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, FunctionStyle::Command);
}

static ParseResult parseAccessedOperands(OpAsmParser &parser,
                                         OperandList &operands,
                                         OperandList &offsets,
                                         OperandList &lengths,
                                         ArrayAttr &accesses) {
  AccessParser entries{parser, operands, offsets, lengths};
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
        return entries.parse(/*allowScalar=*/true);
      }))
    return failure();
  accesses = parser.getBuilder().getI32ArrayAttr(entries.accesses);
  return success();
}

static void printAccessedOperands(OpAsmPrinter &printer, Operation *,
                                  ValueRange operands, ValueRange offsets,
                                  ValueRange lengths, ArrayAttr accesses) {
  unsigned range = 0;
  printer << '(';
  llvm::interleaveComma(operands, printer, [&](Value operand) {
    if (!isResource(operand)) {
      printer << operand;
      return;
    }
    printer << kAccessNames[getAccess(accesses, range)] << ' ' << operand;
    printRange(printer, offsets[range], {}, lengths[range]);
    ++range;
  });
  printer << ')';
}

LogicalResult CmdCallOp::verify() {
  TypeRange operands = getResourceOperands().getTypes();
  return failure(
      failed(verifyCounts(*this, "resource operands", countResources(operands),
                          {getResourceOperandSizes().size(),
                           getResourceOperandOffsets().size(),
                           getResourceOperandLengths().size(),
                           getResourceOperandAccesses().size()})) ||
      failed(verifyCounts(*this, "resource results",
                          countResources(getResultTypes()),
                          getResultSizes().size())) ||
      failed(verifyResourceTies(*this, getTiedOperandsAttr(), operands,
                                getResultTypes())));
}

static ParseResult parseCommandRegion(OpAsmParser &parser,
                                      OperandList &operands, TypeList &types,
                                      OperandList &sizes, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  Location location = parser.getEncodedSourceLoc(parser.getNameLoc());
  if (parseCaptures(parser, operands, types, sizes, arguments) ||
      parser.parseRegion(body, arguments))
    return failure();
  CmdExecuteOp::ensureTerminator(body, parser.getBuilder(), location);
  return success();
}

static void printCommandRegion(OpAsmPrinter &printer, Operation *,
                               ValueRange operands, TypeRange, ValueRange sizes,
                               Region &body) {
  printCaptures(printer, operands, sizes, body);
  printer << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/false);
}

LogicalResult CmdExecuteOp::verify() {
  return verifyCaptures(*this, getResourceOperands(), getResourceOperandSizes(),
                        getRegion());
}

void CmdExecuteOp::getEffects(EffectList &effects) {
  getBodyEffects(getRegion(), getResourceOperands(), effects);
}

void addCmdOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/CmdOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/CmdOps.cpp.inc"
