#include "Dialect/Common/Interfaces.h"

#include "Dialect/Common/Interfaces.op.cpp.inc"
#include "Dialect/Common/Interfaces.type.cpp.inc"

namespace weir {

int64_t getListedTie(ArrayAttr ties, unsigned result) {
  if (!ties || result >= ties.size())
    return kUntied;
  return cast<IntegerAttr>(ties[result]).getInt();
}

OpOperand *findListedTie(ArrayAttr ties, OperandRange operands,
                         unsigned result) {
  int64_t tie = getListedTie(ties, result);
  return tie == kUntied ? nullptr : operands.getBase() + tie;
}

LogicalResult verifyListedTies(Operation *op, ArrayAttr ties,
                               size_t operandCount, size_t resultCount) {
  if (!ties || ties.empty())
    return success();
  if (ties.size() != resultCount)
    return op->emitOpError() << "has " << resultCount << " results but "
                             << ties.size() << " entries in tied_operands";
  for (unsigned result = 0; result < resultCount; ++result) {
    int64_t tie = getListedTie(ties, result);
    if (tie < kUntied || tie >= static_cast<int64_t>(operandCount))
      return op->emitOpError() << "ties result " << result << " to operand "
                               << tie << ", which does not exist";
  }
  return success();
}

OpOperand *getTiedOperand(Value value) {
  auto op = value.getDefiningOp<TiedOpInterface>();
  return op ? op.getTiedOperand(cast<OpResult>(value).getResultNumber())
            : nullptr;
}

Value getTiedBase(Value value) {
  // Unreachable blocks may hold ops that are tied in a circle.
  llvm::SmallDenseSet<Value> seen;
  while (OpOperand *operand = getTiedOperand(value)) {
    if (!seen.insert(value).second)
      break;
    value = operand->get();
  }
  return value;
}

Value getStatedSize(Operation *op, Value resource) {
  auto sized = dyn_cast_if_present<SizedOpInterface>(op);
  return sized ? sized.getSizeOf(resource) : Value();
}

} // namespace weir
