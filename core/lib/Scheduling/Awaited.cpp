#include "Scheduling/Awaited.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Support/Incoming.h"

namespace weir {

using namespace stream;

/// Further back it is cheaper to wait again than to look.
static constexpr unsigned kMaxValues = 16;

bool isAwaitedOn(Value value, Value timepoint,
                 function_ref<bool(Value)> isAtStake) {
  llvm::SmallSetVector<Value, kMaxValues> sources;
  sources.insert(value);
  for (unsigned next = 0; next < sources.size(); ++next) {
    Value source = sources[next];
    auto await = source.getDefiningOp<TimepointAwaitOp>();
    if (await && await.getAwaitTimepoint() == timepoint)
      continue;
    if (sources.size() > kMaxValues)
      return false;
    // An argument around the timepoint may be of an earlier trip.
    bool isAround =
        isa<BlockArgument>(source) &&
        source.getParentRegion()->isAncestor(timepoint.getParentRegion());
    if (OpOperand *tied = getTiedOperand(source))
      sources.insert(tied->get());
    else if (auto paths = isAround ? std::nullopt : getIncomingValues(source))
      sources.insert_range(*paths);
    else if (isAtStake(source))
      return false;
  }
  return true;
}

SetVector<Value> getTimepointsBehindScalars(Operation *op) {
  SetVector<Value> timepoints;
  auto addAwaited = [&](ValueRange resources) {
    for (Value resource : resources.take_front(kMaxValues))
      if (auto await = resource.getDefiningOp<TimepointAwaitOp>())
        timepoints.insert(await.getAwaitTimepoint());
  };
  llvm::SmallSetVector<Value, kMaxValues> scalars;
  auto addScalars = [&](Operation *user) {
    for (Value operand : user->getOperands())
      if (operand.getType().isIntOrIndexOrFloat() &&
          scalars.size() < kMaxValues)
        scalars.insert(operand);
  };
  // Any other op may never look at an operand.
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    addScalars(op);
  else if (auto loop = dyn_cast<scf::ForOp>(op))
    scalars.insert(loop.getUpperBound());
  for (unsigned next = 0; next < scalars.size(); ++next) {
    Operation *source = scalars[next].getDefiningOp();
    if (!source || source->getBlock() != op->getBlock())
      continue;
    if (auto load = dyn_cast<AsyncLoadOp>(source))
      addAwaited(load.getSource());
    else if (isa_and_present<arith::ArithDialect>(source->getDialect()) &&
             !isa<arith::SelectOp>(source))
      addScalars(source);
  }
  for (unsigned next = 0; next < timepoints.size() && next < kMaxValues; ++next)
    if (auto execute = timepoints[next].getDefiningOp<AsyncExecuteOp>();
        execute && execute->getBlock() == op->getBlock())
      addAwaited(execute.getResourceOperands());
  return timepoints;
}

/// Whether only the caller or a fenced op in `block` can signal `fence`. Any
/// other call that gets it may go on reading its operands until it is reached.
static bool isTraceableFence(Value fence, Block *block) {
  auto isFencedHere = [&](Operation *op) {
    auto aware = dyn_cast<TimelineAwareOpInterface>(op);
    return aware && op->getBlock() == block && aware.getSignalFence();
  };
  Operation *maker = fence.getDefiningOp();
  if (isa_and_present<util::NullOp>(maker))
    return true;
  Block *owner = fence.getParentBlock();
  bool hasKnownSource =
      maker ? isa<hal::FenceCreateOp>(maker) || isFencedHere(maker)
            : owner->isEntryBlock() &&
                  isa<FunctionOpInterface>(owner->getParentOp());
  return hasKnownSource && !fence.hasNUsesOrMore(kMaxValues) &&
         llvm::all_of(fence.getUsers(), [&](Operation *user) {
           return isa<TimepointImportOp, hal::FenceAwaitOp>(user) ||
                  isFencedHere(user);
         });
}

/// Whether it is plain which work `timepoint` stands for.
static bool isTraceable(Value timepoint, Block *block) {
  Operation *op = timepoint.getDefiningOp();
  if (isa_and_present<TimepointImportOp, TimepointImmediateOp>(op))
    return llvm::all_of(op->getOperands(), [&](Value fence) {
      return isTraceableFence(fence, block);
    });
  return getCompletion(op) && op->getBlock() == block;
}

bool awaitsUnknownWork(Operation *op) {
  auto check = [](TimepointAwaitOp await) {
    return isTraceable(await.getAwaitTimepoint(), await->getBlock())
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return op->walk(check).wasInterrupted();
}

} // namespace weir
