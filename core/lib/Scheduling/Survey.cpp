#include "Scheduling/Survey.h"
#include "Scheduling/DeadCode.h"
#include "Scheduling/Waits.h"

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

static void addHostBlocks(Operation &op, SmallVectorImpl<Block *> &blocks) {
  if (op.getNumRegions() && !isa_and_present<StreamDialect>(op.getDialect()))
    for (Region &region : op.getRegions())
      for (Block &block : region)
        blocks.push_back(&block);
}

SmallVector<Block *> getHostBlocks(FunctionOpInterface function) {
  SmallVector<Block *> blocks;
  addHostBlocks(*function, blocks);
  for (size_t next = 0; next < blocks.size(); ++next)
    for (Operation &op : *blocks[next])
      addHostBlocks(op, blocks);
  return blocks;
}

Survey::Survey(FunctionOpInterface function) {
  SmallVector<Block *> blocks;
  addHostBlocks(*function, blocks);
  llvm::SmallDenseSet<Block *> branching;
  for (size_t next = 0; next < blocks.size(); ++next) {
    Block *block = blocks[next];
    bool isBusy = false;
    for (Operation &op : *block) {
      add(&op, isBusy);
      addHostBlocks(op, blocks);
    }
    if (isBusy)
      busyBlocks.push_back(block);
    // Without a way back, values cannot keep each other in use.
    if (block->getNumSuccessors())
      branching.insert(block);
    if (!block->isEntryBlock())
      mayHaveDeadCode |=
          block->hasNoPredecessors() ||
          llvm::any_of(block->getArguments(),
                       [](Value argument) { return argument.use_empty(); }) ||
          llvm::any_of(block->getPredecessors(), [&](Block *from) {
            return from == block || !branching.contains(from);
          });
  }
}

void Survey::add(Operation *op, bool &isBusy) {
  if (op->use_empty() && op->hasTrait<OpTrait::ConstantLike>())
    unusedConstants.push_back(op);
  else
    mayHaveDeadCode = mayHaveDeadCode || mayStartDeadCode(op);
  if (isa<scf::ForOp, AsyncFillOp>(op))
    simplifiable.push_back(op);
  if (isa<AsyncBarrierOp, TimepointBarrierOp>(op))
    barriers.push_back(op);
  if (!isa_and_present<StreamDialect>(op->getDialect())) {
    isBusy = isBusy || isa<TimelineAwareOpInterface>(op);
    return;
  }
  isBusy = true;
  auto streamable = dyn_cast<StreamableOpInterface>(op);
  if (streamable && streamable.preferCloneToConsumers())
    cheapOps.push_back(op);
  hasLooseWork = hasLooseWork || isa<AsyncBarrierOp>(op) ||
                 Waits::canTakeOverAwait(op) ||
                 (isSchedulable(op) && !streamable.isMetadata());
}

} // namespace weir
