#include "Dialect/HAL/HALOps.h"

namespace weir::hal {

/// Bits that have no name are written as a number.
static ParseResult parseBits(OpAsmParser &parser, IntegerAttr &bits,
                             StringRef names, unsigned width) {
  SMLoc location = parser.getCurrentLocation();
  std::string text;
  if (parser.parseKeywordOrString(&text))
    return failure();
  SmallVector<StringRef> known;
  names.split(known, '|');
  uint64_t mask = 0;
  for (StringRef name : llvm::split(text, '|')) {
    uint64_t number = 0;
    if (StringRef *bit = llvm::find(known, name);
        bit != known.end() && !name.empty())
      number = uint64_t{1} << (bit - known.begin());
    else if (name != "None" &&
             (name.getAsInteger(10, number) || !llvm::isUIntN(width, number)))
      return parser.emitError(location) << "unknown flag '" << name << "'";
    mask |= number;
  }
  bits = IntegerAttr::get(parser.getBuilder().getIntegerType(width),
                          APInt(width, mask));
  return success();
}

static void printBits(OpAsmPrinter &printer, Operation *, IntegerAttr bits,
                      StringRef names, unsigned) {
  uint64_t rest = bits.getValue().getZExtValue(), bit = 1;
  SmallVector<std::string> parts;
  for (StringRef name : llvm::split(names, '|')) {
    if ((rest & bit) && !name.empty()) {
      parts.push_back(name.str());
      rest &= ~bit;
    }
    bit <<= 1;
  }
  if (rest)
    parts.push_back(std::to_string(rest));
  if (parts.empty())
    printer.printString("None");
  else
    printer.printKeywordOrString(llvm::join(parts, "|"));
}

using Operands = SmallVectorImpl<OpAsmParser::UnresolvedOperand>;

static ParseResult parseBindings(OpAsmParser &parser, Operands &buffers,
                                 SmallVectorImpl<Type> &types,
                                 Operands &offsets, Operands &lengths) {
  while (succeeded(parser.parseOptionalLParen())) {
    if (parser.parseOperand(buffers.emplace_back()) ||
        parser.parseColonType(types.emplace_back()) || parser.parseRParen() ||
        parser.parseLSquare() || parser.parseOperand(offsets.emplace_back()) ||
        parser.parseComma() || parser.parseOperand(lengths.emplace_back()) ||
        parser.parseRSquare())
      return failure();
    if (parser.parseOptionalComma())
      break;
  }
  return success();
}

static void printBindings(OpAsmPrinter &printer, Operation *,
                          ValueRange buffers, TypeRange, ValueRange offsets,
                          ValueRange lengths) {
  printer.increaseIndent();
  llvm::interleave(
      llvm::zip(buffers, offsets, lengths), printer,
      [&](auto binding) {
        auto [buffer, offset, length] = binding;
        printer.printNewline();
        printer << '(' << buffer << " : " << buffer.getType() << ")[" << offset
                << ", " << length << ']';
      },
      ",");
  printer.decreaseIndent();
  printer.printNewline();
}

LogicalResult CommandBufferDispatchIndirectOp::verify() {
  if (getBuffers().size() != getOffsets().size() ||
      getBuffers().size() != getLengths().size())
    return emitOpError("needs an offset and a length for each binding");
  return success();
}

LogicalResult DeviceMemoizeOp::verifyRegions() {
  if (getBody().getNumArguments())
    return emitOpError("has a region that takes no arguments");
  for (Block &block : getBody())
    if (Operation *last = block.empty() ? nullptr : &block.back();
        !last ||
        (block.hasNoSuccessors() &&
         (!isa<ReturnOp>(last) || last->getOperandTypes() != getResultTypes())))
      return emitOpError("must end with a hal.return of its result types");
  return success();
}

Value getPrivateRecording(Operation *op) {
  auto records = [](Operation *user, Value buffer) {
    return user->getName().getStringRef().starts_with("hal.command_buffer.") &&
           user->getNumOperands() && user->getOperand(0) == buffer &&
           !user->getNumResults() && !user->getNumRegions();
  };
  Value buffer = isa<CommandBufferCreateOp>(op) ? op->getResult(0)
                 : op->getNumOperands()         ? op->getOperand(0)
                                                : Value();
  auto create =
      buffer ? buffer.getDefiningOp<CommandBufferCreateOp>() : nullptr;
  if (!create || (op != create && !records(op, buffer)))
    return {};
  Block *block = create->getBlock();
  auto ends = llvm::filter_to_vector(buffer.getUsers(),
                                     llvm::IsaPred<CommandBufferFinalizeOp>);
  if (ends.size() != 1 || ends[0]->getBlock() != block)
    return {};
  bool isPrivate = llvm::all_of(buffer.getUsers(), [&](Operation *user) {
    Operation *at = block->findAncestorOpInBlock(*user);
    bool isLater = !at || ends[0]->isBeforeInBlock(at);
    return records(user, buffer) ? at == user && !isLater : isLater;
  });
  return isPrivate ? buffer : Value();
}

} // namespace weir::hal

#define GET_OP_CLASSES
#include "Dialect/HAL/HALOps.cpp.inc"
