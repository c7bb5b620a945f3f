#include "Scheduling/Prepare.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Memory/Transients.h"
#include "Scheduling/DeadCode.h"
#include "Scheduling/Favor.h"

namespace weir {

using namespace stream;

SmallVector<FunctionOpInterface> listFunctions(Operation *root) {
  SmallVector<FunctionOpInterface> functions;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && !function.isExternal())
      functions.push_back(function);
    return !function && (op == root || isa<ModuleOp>(op))
               ? WalkResult::advance()
               : WalkResult::skip();
  });
  return functions;
}

SmallVector<Block *> getHostBlocks(FunctionOpInterface function) {
  SmallVector<Block *> blocks(llvm::make_pointer_range(function.getBlocks()));
  for (size_t next = 0; next < blocks.size(); ++next)
    for (Operation &op : *blocks[next])
      if (op.getNumRegions() &&
          !isa_and_present<StreamDialect>(op.getDialect()))
        for (Region &region : op.getRegions())
          llvm::append_range(blocks, llvm::make_pointer_range(region));
  return blocks;
}

static void dropInvariantIterArgs(scf::ForOp loop) {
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
    return;
  loop.getBody()->getTerminator()->eraseOperands(invariant);
  for (int index = invariant.find_last(); index >= 0;
       index = invariant.find_prev(index))
    loop.getBody()->eraseArgument(index + loop.getNumInductionVars());
  loop.getInitArgsMutable().assign(inits);
  IRRewriter(loop).eraseOpResults(loop, invariant);
}

/// A fill of all of some private storage need not wait for its old contents.
static void splatIfWhole(AsyncFillOp fill) {
  Value target = fill.getTarget();
  if (matchPattern(fill.getTargetOffset(), m_Zero()) &&
      isSameIndex(fill.getTargetLength(), fill.getTargetSize()) &&
      isPrivateTo(target, fill) &&
      !target.getDefiningOp<TimelineOpInterface>() &&
      !target.getDefiningOp<AsyncAllocaOp>())
    IRRewriter(fill).replaceOpWithNewOp<AsyncSplatOp>(
        fill, fill.getType(), Value(), fill.getValue(), fill.getTargetSize(),
        fill.getAffinityAttr());
}

BarrierUses simplifyForScheduling(FunctionOpInterface function) {
  SmallVector<Block *> blocks = getHostBlocks(function);
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::make_early_inc_range(*block))
      TypeSwitch<Operation *>(&op)
          .Case<scf::ForOp>(dropInvariantIterArgs)
          .Case<AsyncFillOp>(splatIfWhole);

  removeDeadCode(function);

  SmallVector<AsyncBarrierOp> barriers;
  blocks = getHostBlocks(function);
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block))) {
      // A timepoint that nobody gets guards nothing.
      if (auto guard = dyn_cast<TimepointBarrierOp>(op);
          guard && guard.getResultTimepoint().use_empty()) {
        guard.getResult().replaceAllUsesWith(guard.getResource());
        op.erase();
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

static void sink(Operation *op, StorageAnalysis &storage, bool explains) {
  Value result = op->getResult(0);
  MapVector<Block *, SmallVector<OpOperand *>> nestedUses;
  bool mayRepeat = false;
  for (OpOperand &use : result.getUses()) {
    if (!canServe(op, use.getOwner(), mayRepeat))
      return;
    if (use.getOwner()->getBlock() != op->getBlock())
      nestedUses[use.getOwner()->getBlock()].push_back(&use);
  }
  // Written storage carries state from one user, or trip, to the next.
  if (storage.isWritten(result) && (mayRepeat || !result.hasOneUse()))
    return;
  if (mayRepeat && isa<AsyncCloneOp>(op) &&
      getFavor(op) == Favor::MaxConcurrency)
    return;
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
}

void sinkCheapOps(ArrayRef<Block *> blocks, StorageAnalysis &storage,
                  bool explains) {
  // Backwards, so that a chain of cheap ops sinks whole and keeps its order.
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (isStableAndCheap(&op, storage))
        sink(&op, storage, explains);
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

void repeatCheapOps(ArrayRef<Block *> blocks, StorageAnalysis &storage,
                    bool explains) {
  for (Block *block : blocks)
    for (Operation &op : *block)
      // A repeated clone of a transient would only keep that alive instead.
      if (isStableAndCheap(&op, storage) &&
          memory::isTransient(op.getResult(0)) &&
          !storage.isWritten(op.getResult(0)) &&
          llvm::none_of(op.getOperands(), memory::isTransient))
        repeatForEachUser(&op, storage, explains);
}

} // namespace weir
