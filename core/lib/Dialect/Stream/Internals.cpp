#include "Dialect/Stream/Internals.h"

namespace weir::stream {

ParseResult parseInPlace(OpAsmParser &parser, const Operand &) {
  Operand name;
  OptionalParseResult named = parser.parseOptionalOperand(name);
  return failure(named.has_value() &&
                 (failed(*named) || parser.parseKeyword("as")));
}

void printInPlace(OpAsmPrinter &printer, Operation *, Value target) {
  printer << ' ' << target << " as";
}

ParseResult parseEntryPoints(OpAsmParser &parser, ArrayAttr &entryPoints) {
  SmallVector<Attribute> symbols;
  auto parseOne = [&] {
    SymbolRefAttr symbol;
    ParseResult result = parser.parseAttribute(symbol);
    symbols.push_back(symbol);
    return result;
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalBraces,
                                     parseOne) ||
      (symbols.empty() && parseOne()))
    return failure();
  entryPoints = parser.getBuilder().getArrayAttr(symbols);
  return success();
}

void printEntryPoints(OpAsmPrinter &printer, Operation *,
                      ArrayAttr entryPoints) {
  bool isList = entryPoints.size() != 1;
  printer << (isList ? "{" : "");
  llvm::interleaveComma(entryPoints, printer);
  printer << (isList ? "}" : "");
}

ParseResult parseParameter(OpAsmParser &parser, std::optional<Operand> &scope,
                           Operand &key, Operand &offset) {
  if (parser.parseOperand(key))
    return failure();
  if (succeeded(parser.parseOptionalColon())) {
    scope = key;
    if (parser.parseColon() || parser.parseOperand(key))
      return failure();
  }
  return failure(parser.parseLSquare() || parser.parseOperand(offset) ||
                 parser.parseRSquare());
}

void printParameter(OpAsmPrinter &printer, Operation *, Value scope, Value key,
                    Value offset) {
  if (scope)
    printer << scope << "::";
  printer << key << '[' << offset << ']';
}

ParseResult parseRange(OpAsmParser &parser, OperandList &offsets,
                       OperandList *ends, OperandList &lengths) {
  return failure(parser.parseOperand(offsets.emplace_back()) ||
                 (ends && (parser.parseKeyword("to") ||
                           parser.parseOperand(ends->emplace_back()))) ||
                 parser.parseKeyword("for") ||
                 parser.parseOperand(lengths.emplace_back()) ||
                 parser.parseRSquare());
}

void printRange(OpAsmPrinter &printer, Value offset, Value end, Value length) {
  printer << '[' << offset;
  if (end)
    printer << " to " << end;
  printer << " for " << length << ']';
}

ParseResult parseCaptures(OpAsmParser &parser, OperandList &operands,
                          TypeList &types, OperandList &sizes,
                          SmallVectorImpl<OpAsmParser::Argument> &arguments) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
    OpAsmParser::Argument &argument = arguments.emplace_back();
    if (parser.parseOperand(operands.emplace_back()) ||
        parser.parseKeyword("as") || parser.parseArgument(argument) ||
        parser.parseColonType(argument.type))
      return ParseResult(failure());
    types.push_back(argument.type);
    return parseSizeOf(parser, argument.type, &sizes);
  });
}

void printCaptures(OpAsmPrinter &printer, ValueRange operands, ValueRange sizes,
                   Region &body) {
  printer << '(';
  llvm::interleaveComma(body.getArguments(), printer, [&](BlockArgument inner) {
    printer << operands[inner.getArgNumber()] << " as " << inner << ": "
            << inner.getType();
    printSizeOf(printer, inner.getType(), sizes);
  });
  printer << ')';
}

void printLines(OpAsmPrinter &printer, StringRef brackets, size_t count,
                function_ref<void(unsigned)> printLine) {
  printer << brackets.take_front();
  printer.increaseIndent();
  for (unsigned i = 0; i < count; ++i) {
    printer.printNewline();
    printLine(i);
    printer << (i + 1 < count ? "," : "");
  }
  printer.decreaseIndent();
  printer.printNewline();
  printer << brackets.take_back();
}

size_t countResources(TypeRange types) {
  return llvm::count_if(types, llvm::IsaPred<ResourceType>);
}

LogicalResult verifyCounts(Operation *op, StringRef what, size_t expected,
                           ArrayRef<size_t> counts) {
  for (size_t count : counts)
    if (count != expected)
      return op->emitOpError()
             << "has " << expected << " " << what
             << ", but a list that describes them has " << count << " entries";
  return success();
}

LogicalResult verifyCaptures(Operation *op, ValueRange operands,
                             ValueRange sizes, Region &body) {
  if (!llvm::equal(operands.getTypes(), body.getArgumentTypes()))
    return op->emitOpError("has block arguments that differ from its captures");
  return verifyCounts(op, "captures", operands.size(), sizes.size());
}

LogicalResult verifyResourceTies(Operation *op, ArrayAttr ties,
                                 TypeRange operands, TypeRange results) {
  if (failed(verifyListedTies(op, ties, operands.size(), results.size())))
    return failure();
  for (auto [index, type] : llvm::enumerate(results)) {
    int64_t tie = getListedTie(ties, index);
    if (tie != kUntied &&
        (!isa<ResourceType>(type) || !isa<ResourceType>(operands[tie])))
      return op->emitOpError()
             << "ties result " << index << ", but only resources can be tied";
  }
  return success();
}

void getBodyEffects(Region &body, OperandRange captures, EffectList &effects) {
  // The capture behind each value of the body; null for the body's own storage.
  DenseMap<Value, OpOperand *> origins;
  for (BlockArgument argument : body.getArguments())
    origins[argument] = captures.getBase() + argument.getArgNumber();
  for (Operation &op : body.front()) {
    auto inner = getEffectsRecursively(&op);
    if (!inner) {
      effects.emplace_back(MemoryEffects::Read::get());
      effects.emplace_back(MemoryEffects::Write::get());
      for (OpOperand &operand : op.getOpOperands())
        if (OpOperand *origin = origins.lookup(operand.get()))
          effects.emplace_back(MemoryEffects::Write::get(), origin);
      inner.emplace();
    }
    for (Value result : op.getResults()) {
      OpOperand *tied = getTiedOperand(result);
      origins[result] = tied ? origins.lookup(tied->get()) : nullptr;
    }
    for (const MemoryEffects::EffectInstance &effect : *inner) {
      if (isa<MemoryEffects::Allocate>(effect.getEffect()))
        continue;
      auto origin = origins.find(effect.getValue());
      if (origin == origins.end())
        effects.push_back(effect);
      else if (origin->second)
        effects.emplace_back(effect.getEffect(), origin->second);
    }
  }
}

} // namespace weir::stream
