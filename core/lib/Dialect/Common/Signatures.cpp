#include "Dialect/Common/Signatures.h"

namespace weir {

ParseResult parseSizeOf(OpAsmParser &parser, Type type, OperandList *sizes) {
  if (!sizes || !isa<SizedTypeInterface>(type))
    return success();
  return failure(parser.parseLBrace() ||
                 parser.parseOperand(sizes->emplace_back()) ||
                 parser.parseRBrace());
}

void printSizeOf(OpAsmPrinter &printer, Type type, ValueRange &sizes) {
  if (sizes.empty() || !isa<SizedTypeInterface>(type))
    return;
  printer << '{' << sizes.front() << '}';
  sizes = sizes.drop_front();
}

static void printType(OpAsmPrinter &printer, Type type) {
  if (auto sized = dyn_cast<SizedTypeInterface>(type))
    return sized.printQualified(printer);
  printer.printType(type);
}

static ParseResult parseTypes(OpAsmParser &parser,
                              AsmParser::Delimiter delimiter, TypeList &types,
                              OperandList *sizes) {
  return parser.parseCommaSeparatedList(delimiter, [&] {
    return failure(parser.parseType(types.emplace_back()) ||
                   parseSizeOf(parser, types.back(), sizes));
  });
}

ParseResult parseSizedTypes(OpAsmParser &parser, TypeList &types,
                            OperandList &sizes) {
  return parseTypes(parser, AsmParser::Delimiter::None, types, &sizes);
}

void printSizedTypes(OpAsmPrinter &printer, Operation *, TypeRange types,
                     ValueRange sizes) {
  llvm::interleaveComma(types, printer, [&](Type type) {
    printType(printer, type);
    printSizeOf(printer, type, sizes);
  });
}

ParseResult parseResultType(OpAsmParser &parser, ArrayRef<Operand> operands,
                            TypeRange operandTypes, Type &type, int64_t &tie) {
  tie = kUntied;
  Operand name;
  OptionalParseResult named = parser.parseOptionalOperand(name);
  if (!named.has_value())
    return parser.parseType(type);
  if (failed(*named))
    return failure();
  tie = llvm::find_if(operands,
                      [&](const Operand &operand) {
                        return isSameOperand(operand, name);
                      }) -
        operands.begin();
  if (static_cast<size_t>(tie) >=
      std::min(operands.size(), operandTypes.size()))
    return parser.emitError(name.location)
           << "a result is tied to " << name.name << ", which is no operand";
  type = operandTypes[tie];
  return failure(succeeded(parser.parseOptionalKeyword("as")) &&
                 parser.parseType(type));
}

void printResultType(OpAsmPrinter &printer, ValueRange operands, Type type,
                     int64_t tie) {
  if (tie == kUntied)
    printType(printer, type);
  else if (operands[tie].getType() == type)
    printer << operands[tie];
  else
    printer << operands[tie] << " as " << type;
}

ParseResult parseOneOrList(OpAsmParser &parser,
                           function_ref<ParseResult()> parseOne) {
  if (parser.parseOptionalLParen())
    return parseOne();
  if (succeeded(parser.parseOptionalRParen()))
    return success();
  return failure(parser.parseCommaSeparatedList(parseOne) ||
                 parser.parseRParen());
}

void printOneOrList(OpAsmPrinter &printer, size_t count,
                    function_ref<void(unsigned)> printOne, bool forceList) {
  bool isList = forceList || count != 1;
  printer << (isList ? "(" : "");
  llvm::interleaveComma(llvm::seq<unsigned>(count), printer, printOne);
  printer << (isList ? ")" : "");
}

ParseResult parseResults(OpAsmParser &parser, ArrayRef<Operand> operands,
                         TypeRange operandTypes, TypeList &types,
                         OperandList *sizes, ArrayAttr &ties) {
  SmallVector<int64_t> positions;
  if (parseOneOrList(parser, [&] {
        return failure(parseResultType(parser, operands, operandTypes,
                                       types.emplace_back(),
                                       positions.emplace_back()) ||
                       parseSizeOf(parser, types.back(), sizes));
      }))
    return failure();
  if (!positions.empty())
    ties = parser.getBuilder().getIndexArrayAttr(positions);
  return success();
}

void printResults(OpAsmPrinter &printer, ValueRange operands, TypeRange types,
                  ValueRange sizes, ArrayAttr ties) {
  auto printOne = [&](unsigned i) {
    printResultType(printer, operands, types[i], getListedTie(ties, i));
    printSizeOf(printer, types[i], sizes);
  };
  printOneOrList(printer, types.size(), printOne,
                 llvm::any_of(types, llvm::IsaPred<FunctionType>));
}

ParseResult parseTiedSignature(OpAsmParser &parser, ArrayRef<Operand> operands,
                               TypeList &operandTypes, TypeList &resultTypes,
                               ArrayAttr &ties) {
  return failure(
      parseTypes(parser, AsmParser::Delimiter::Paren, operandTypes, nullptr) ||
      parser.parseArrow() ||
      parseResults(parser, operands, operandTypes, resultTypes, nullptr, ties));
}

void printTiedSignature(OpAsmPrinter &printer, Operation *op,
                        ValueRange operands, TypeRange operandTypes,
                        TypeRange resultTypes, ArrayAttr ties) {
  printSizedSignature(printer, op, operands, operandTypes, {}, resultTypes, {},
                      ties);
}

ParseResult parseSizedSignature(OpAsmParser &parser, ArrayRef<Operand> operands,
                                TypeList &operandTypes,
                                OperandList &operandSizes,
                                TypeList &resultTypes, OperandList &resultSizes,
                                ArrayAttr &ties) {
  return failure(parseTypes(parser, AsmParser::Delimiter::Paren, operandTypes,
                            &operandSizes) ||
                 parser.parseArrow() ||
                 parseResults(parser, operands, operandTypes, resultTypes,
                              &resultSizes, ties));
}

void printSizedSignature(OpAsmPrinter &printer, Operation *op,
                         ValueRange operands, TypeRange operandTypes,
                         ValueRange operandSizes, TypeRange resultTypes,
                         ValueRange resultSizes, ArrayAttr ties) {
  printer << '(';
  printSizedTypes(printer, op, operandTypes, operandSizes);
  printer << ") -> ";
  printResults(printer, operands, resultTypes, resultSizes, ties);
}

ParseResult parseAttrsWithTies(OpAsmParser &parser, NamedAttrList &attributes) {
  return parser.parseOptionalAttrDict(attributes);
}

bool hasAmbiguousTie(Operation *op) {
  return llvm::any_of(op->getResults(), [&](Value result) {
    OpOperand *tied = getTiedOperand(result);
    return tied && llvm::is_contained(
                       op->getOperands().take_front(tied->getOperandNumber()),
                       tied->get());
  });
}

void printAttrsWithTies(OpAsmPrinter &printer, Operation *op,
                        DictionaryAttr attributes) {
  SmallVector<StringRef> inSyntax = {"affinity", "callee", "entry_points",
                                     "operandSegmentSizes"};
  if (!hasAmbiguousTie(op))
    inSyntax.push_back("tied_operands");
  printer.printOptionalAttrDict(attributes.getValue(), inSyntax);
}

StringAttr parseVisibility(OpAsmParser &parser) {
  StringRef keyword;
  if (parser.parseOptionalKeyword(&keyword, {"public", "private", "nested"}))
    return {};
  return parser.getBuilder().getStringAttr(keyword);
}

} // namespace weir
