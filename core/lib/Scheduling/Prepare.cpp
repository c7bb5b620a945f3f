#include "Scheduling/Prepare.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Memory/Transients.h"
#include "Scheduling/DeadCode.h"
#include "Scheduling/Favor.h"

namespace weir {

using namespace stream;

static bool dropInvariantIterArgs(scf::ForOp loop) {
  llvm::BitVector invariant(loop.getNumResults());
  SmallVector<Value> inits;
  for (auto [index, init, argument, next, result] :
       llvm::enumerate(loop.getInitArgs(), loop.getRegionIterArgs(),
                       loop.getYieldedValues(), loop.getResults())) {
    if (next != argument && next != init) {
      inits.push_back(init);
      continue;
    }
    invariant.set(index);
    argument.replaceAllUsesWith(init);
    result.replaceAllUsesWith(init);
  }
  if (invariant.none())
    return false;
  loop.getBody()->getTerminator()->eraseOperands(invariant);
  for (int index = invariant.find_last(); index >= 0;
       index = invariant.find_prev(index))
    loop.getBody()->eraseArgument(index + loop.getNumInductionVars());
  loop.getInitArgsMutable().assign(inits);
  IRRewriter(loop).eraseOpResults(loop, invariant);
  return true;
}

/// A fill of all of some private storage need not wait for its old contents.
static bool splatIfWhole(AsyncFillOp fill) {
  Value target = fill.getTarget();
  if (!matchPattern(fill.getTargetOffset(), m_Zero()) ||
      !isSameIndex(fill.getTargetLength(), fill.getTargetSize()) ||
      !isPrivateTo(target, fill) ||
      target.getDefiningOp<TimelineOpInterface>() ||
      target.getDefiningOp<AsyncAllocaOp>())
    return false;
  IRRewriter(fill).replaceOpWithNewOp<AsyncSplatOp>(
      fill, fill.getType(), Value(), fill.getValue(), fill.getTargetSize(),
      fill.getAffinityAttr());
  return true;
}

/// Inner blocks first, and each from its start.
static bool simplify(ArrayRef<Operation *> ops) {
  bool hasChanged = false;
  while (!ops.empty()) {
    size_t start = ops.size() - 1;
    while (start && ops[start - 1]->getBlock() == ops.back()->getBlock())
      --start;
    for (Operation *op : ops.drop_front(start))
      hasChanged |= isa<scf::ForOp>(op)
                        ? dropInvariantIterArgs(cast<scf::ForOp>(op))
                        : splatIfWhole(cast<AsyncFillOp>(op));
    ops = ops.take_front(start);
  }
  return hasChanged;
}

BarrierUses simplifyForScheduling(FunctionOpInterface function, Survey &survey,
                                  NearbySymbols &symbols) {
  for (Operation *constant : survey.unusedConstants)
    constant->erase();
  if (simplify(survey.simplifiable) || survey.mayHaveDeadCode) {
    removeDeadCode(function, symbols);
    survey = Survey(function);
  }

  SmallVector<AsyncBarrierOp> barriers;
  for (Operation *op : llvm::reverse(survey.barriers)) {
    // A timepoint that nobody gets guards nothing.
    if (auto guard = dyn_cast<TimepointBarrierOp>(op);
        guard && guard.getResultTimepoint().use_empty()) {
      guard.getResult().replaceAllUsesWith(guard.getResource());
      op->erase();
    } else if (auto barrier = dyn_cast<AsyncBarrierOp>(op)) {
      barriers.push_back(barrier);
    }
  }

  BarrierUses uses;
  for (AsyncBarrierOp barrier : barriers) {
    if (barrier.getSource() == barrier.getResult())
      continue;
    for (OpOperand &use : barrier->getUses())
      uses.insert({use.getOwner(), use.getOperandNumber()});
    barrier.replaceAllUsesWith(barrier.getSource());
    barrier.erase();
  }
  return uses;
}

/// Whether `user` is device work in the block of `op`, or in one that known
/// control flow leads to. Sets `mayRepeat` if that goes through a loop.
static bool canServe(Operation *op, Operation *user, bool &mayRepeat) {
  if (!isSchedulable(user) || cast<StreamableOpInterface>(user).isMetadata())
    return false;
  for (Operation *at = user; at->getBlock() != op->getBlock();) {
    Region *region = at->getParentRegion();
    auto branch = dyn_cast<RegionBranchOpInterface>(region->getParentOp());
    if (!branch || region == op->getParentRegion() || !region->hasOneBlock())
      return false;
    // In there it would inherit another device.
    if (branch->hasAttr(kInheritedDevice) &&
        !cast<AffinityOpInterface>(op).getPlacement())
      return false;
    mayRepeat |= branch.isRepetitiveRegion(region->getRegionNumber());
    at = branch;
  }
  return true;
}

static bool sink(Operation *op, StorageAnalysis &storage, bool explains) {
  Value result = op->getResult(0);
  MapVector<Block *, SmallVector<OpOperand *>> nestedUses;
  bool mayRepeat = false;
  for (OpOperand &use : result.getUses()) {
    if (!canServe(op, use.getOwner(), mayRepeat))
      return false;
    if (use.getOwner()->getBlock() != op->getBlock())
      nestedUses[use.getOwner()->getBlock()].push_back(&use);
  }
  // Written storage carries state from one user, or trip, to the next.
  if (storage.isWritten(result) && (mayRepeat || !result.hasOneUse()))
    return false;
  if (mayRepeat && isa<AsyncCloneOp>(op) &&
      getFavor(op) == Favor::MaxConcurrency)
    return false;
  for (auto &[block, uses] : nestedUses) {
    if (explains)
      (emitRemark(op->getLoc(), "repeat: '")
       << op->getName()
       << "' is cheap and its inputs do not change, so it is made in the block "
          "that uses it")
              .attachNote(uses.front()->getOwner()->getLoc())
          << "'" << uses.front()->getOwner()->getName() << "' uses it";
    Value copy = OpBuilder::atBlockBegin(block).clone(*op)->getResult(0);
    storage.addCopy(copy, result);
    for (OpOperand *use : uses)
      use->set(copy);
  }
  if (!nestedUses.empty() && op->use_empty())
    op->erase();
  return !nestedUses.empty();
}

bool sinkCheapOps(ArrayRef<Operation *> ops, StorageAnalysis &storage,
                  bool explains) {
  bool hasChanged = false;
  // Backwards, so that a chain of cheap ops sinks whole and keeps its order.
  for (Operation *op : llvm::reverse(ops))
    hasChanged |= isStableAndCheap(op, storage) && sink(op, storage, explains);
  return hasChanged;
}

static void repeatForEachUser(Operation *op, StorageAnalysis &storage,
                              bool explains) {
  Value result = op->getResult(0);
  SetVector<Operation *> users;
  for (Operation *user : result.getUsers())
    if (bool mayRepeat = false;
        user->getBlock() == op->getBlock() && canServe(op, user, mayRepeat))
      users.insert(user);
  for (Operation *user : users) {
    if (llvm::all_equal(result.getUsers()))
      return;
    if (explains)
      (emitRemark(op->getLoc(), "repeat: '")
       << op->getName()
       << "' is cheap, and the memory cap leaves no room to keep its result")
              .attachNote(user->getLoc())
          << "'" << user->getName() << "' gets its own";
    Value copy = OpBuilder(op).clone(*op)->getResult(0);
    storage.addCopy(copy, result);
    user->replaceUsesOfWith(result, copy);
  }
}

void repeatCheapOps(ArrayRef<Operation *> ops, StorageAnalysis &storage,
                    bool explains) {
  // A repeated clone of a transient would only keep that alive instead.
  for (Operation *op : ops)
    if (isStableAndCheap(op, storage) &&
        memory::isTransient(op->getResult(0)) &&
        !storage.isWritten(op->getResult(0)) &&
        llvm::none_of(op->getOperands(), memory::isTransient))
      repeatForEachUser(op, storage, explains);
}

} // namespace weir
