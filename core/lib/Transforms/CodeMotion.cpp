// MLIR 22 has functions for this, but they stay within one block, and move ops
// that have effects.

#include "weir/Transforms/CodeMotion.h"
#include "Transforms/Speculation.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir {

static SmallVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs.takeVector();
}

/// An op that is not registered may be isolated, for all we know.
static bool leavesIsolatedRegion(Operation *op, Operation *point) {
  for (Operation *parent = op->getParentOp();
       parent && !parent->isProperAncestor(point);
       parent = parent->getParentOp())
    if (parent->mightHaveTrait<OpTrait::IsIsolatedFromAbove>())
      return true;
  return false;
}

/// The ops that must move, each after those that it uses.
static llvm::Expected<SetVector<Operation *>>
findSlice(ValueRange values, Operation *point, DominanceInfo &dominance,
          StringRef effectsReason) {
  struct Visit {
    Operation *op;
    /// Those still to visit, last first.
    SmallVector<Value> inputs;
  };
  SetVector<Operation *> slice;
  DenseSet<Operation *> seen;
  std::vector<Visit> path = {
      {nullptr, llvm::to_vector_of<Value>(llvm::reverse(values))}};
  while (path.size() > 1 || !path.back().inputs.empty()) {
    if (path.back().inputs.empty()) {
      slice.insert(path.back().op);
      path.pop_back();
      continue;
    }
    Value value = path.back().inputs.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (slice.contains(op) || dominance.properlyDominates(value, point))
      continue;
    StringRef reason =
        !op ? "moving op would break dominance for block argument operand"
        : op->isAncestor(point) ? "cannot move dependencies before operation "
                                  "in backward slice of op"
        : leavesIsolatedRegion(op, point)
            ? "cannot move value definition across isolated-from-above region"
        : !dominance.properlyDominates(point, op)
            ? "insertion point does not dominate the definition"
        : !isMemoryEffectFree(op) ? effectsReason
        : !canSpeculate(op)
            ? "cannot move an operation that may trap or not end"
        : !seen.insert(op).second
            ? "cannot move an operation that depends on itself"
            : "";
    if (!reason.empty())
      return llvm::createStringError(reason);
    path.push_back({op, llvm::to_vector(llvm::reverse(getInputs(op)))});
  }
  return slice;
}

static llvm::Error moveSlice(RewriterBase &rewriter, ValueRange values,
                             Operation *point, DominanceInfo &dominance,
                             StringRef effectsReason) {
  llvm::Expected<SetVector<Operation *>> slice =
      findSlice(values, point, dominance, effectsReason);
  if (!slice || slice->empty())
    return slice.takeError();
  for (Operation *op : *slice)
    rewriter.moveOpBefore(op, point);
  // An op that has left another op of the slice is now an input of that one.
  sortTopologically(point->getBlock(),
                    {slice->front()->getIterator(), point->getIterator()});
  return llvm::Error::success();
}

llvm::Error moveDependenciesBefore(RewriterBase &rewriter, Operation *op,
                                   Operation *point) {
  DominanceInfo dominance;
  if (!dominance.properlyDominates(point, op))
    return llvm::createStringError("insertion point does not dominate op");
  return moveSlice(rewriter, getInputs(op), point, dominance,
                   "cannot move operation with side-effecting dependencies");
}

llvm::Error moveDefinitionsBefore(RewriterBase &rewriter, ValueRange values,
                                  Operation *point) {
  DominanceInfo dominance;
  return moveSlice(rewriter, values, point, dominance,
                   "cannot move value definitions with side-effecting "
                   "operations in the slice");
}

} // namespace weir
