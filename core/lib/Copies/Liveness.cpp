#include "Copies/Liveness.h"

namespace weir {

BlockArgument getBranchTarget(OpOperand &use) {
  if (!use.getOwner()->getNumSuccessors())
    return {};
  auto branch = dyn_cast<BranchOpInterface>(use.getOwner());
  return branch ? branch.getSuccessorBlockArgument(use.getOperandNumber())
                      .value_or(BlockArgument())
                : BlockArgument();
}

Holder Liveness::addHolder(Value root) {
  holders.push_back({root, root ? root.getParentBlock() : nullptr});
  return holders.size() - 1;
}

void Liveness::addUse(Holder holder, Operation *op) {
  Uses &uses = holders[holder];
  for (; op->getBlock() != uses.home; op = op->getParentOp()) {
    Operation *earlier =
        std::exchange(lastElsewhere[{holder, op->getBlock()}], op);
    if (op->getParentRegion() == uses.home->getParent() && !earlier)
      uses.blocks.push_back(op->getBlock());
    // The ops around it have been noted with the earlier use.
    if (op->getParentRegion() == uses.home->getParent() || earlier)
      return;
  }
  uses.lastAtHome = op;
}

Span Liveness::getLiveSpan(Holder holder) const {
  const Uses &uses = holders[holder];
  if (!uses.blocks.empty())
    return kEverywhere;
  Operation *start = uses.root.getDefiningOp();
  unsigned first = getSpan(start ? start : &uses.home->front()).first;
  return {first, uses.lastAtHome ? getSpan(uses.lastAtHome).last : first};
}

Operation *Liveness::findLastUse(Holder holder, Block *block) const {
  return block == holders[holder].home ? holders[holder].lastAtHome
                                       : lastElsewhere.lookup({holder, block});
}

bool Liveness::isUsedInside(Holder holder, Operation *op) const {
  return llvm::any_of(op->getRegions(), [&](Region &region) {
    return llvm::any_of(region, [&](Block &block) {
      return lastElsewhere.contains({holder, &block});
    });
  });
}

bool Liveness::isLiveOut(Holder holder, Block *block) const {
  const Uses &uses = holders[holder];
  if (!std::exchange(uses.knowsLiveOut, true))
    for (auto open = llvm::to_vector(uses.blocks); !open.empty();)
      for (Block *earlier : open.pop_back_val()->getPredecessors())
        if (liveOut.insert({holder, earlier}).second && earlier != uses.home)
          open.push_back(earlier);
  return liveOut.contains({holder, block});
}

bool Liveness::outlives(Holder holder, OpOperand &use) const {
  const Uses &uses = holders[holder];
  Operation *op = use.getOwner();
  auto isUsedAfter = [&] {
    Operation *last = findLastUse(holder, op->getBlock());
    return last && getSpan(op).first < getSpan(last).first;
  };
  if (isUsedInside(holder, op))
    return true;
  for (; op->getParentRegion() != uses.home->getParent();
       op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (isa<FunctionOpInterface>(parent))
      return false;
    if (isUsedAfter() || (!isChoice(parent) && isUsedInside(holder, parent)))
      return true;
  }
  if (Operation *start = uses.root.getDefiningOp();
      start && op->getBlock() == uses.home &&
      getSpan(op).first <= getSpan(start).first)
    return false;
  if (BlockArgument target =
          op == use.getOwner() ? getBranchTarget(use) : BlockArgument()) {
    Block *next = target.getOwner();
    return next != uses.home &&
           (findLastUse(holder, next) || isLiveOut(holder, next));
  }
  return isUsedAfter() || isLiveOut(holder, op->getBlock());
}

} // namespace weir
