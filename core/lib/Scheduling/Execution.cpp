#include "Scheduling/Execution.h"
#include "Scheduling/Explain.h"
#include "Scheduling/Prepare.h"
#include "Scheduling/Tasks.h"

namespace weir {

FailureOr<FunctionSchedule> planExecution(FunctionOpInterface function,
                                          bool explains, Thrift thrift) {
  BarrierUses barriers = simplifyForScheduling(function);
  auto storage = std::make_unique<StorageAnalysis>(function);
  SmallVector<Block *> blocks = getHostBlocks(function);
  sinkCheapOps(blocks, *storage, explains);
  if (thrift.repeats)
    repeatCheapOps(blocks, *storage, explains);

  SizeEstimates sizes(function);
  std::vector<BlockSchedule> schedules;
  // Growing would copy each schedule, since moving one may throw.
  schedules.reserve(blocks.size());
  for (Block *block : blocks) {
    FailureOr<BlockSchedule> schedule =
        planBlock(*block, *storage, barriers, sizes, thrift);
    if (failed(schedule))
      return failure();
    if (explains)
      explainPlan(schedule->graph, schedule->plan);
    schedules.push_back(std::move(*schedule));
  }
  return FunctionSchedule{std::move(storage), std::move(schedules)};
}

static bool hasLooseWork(FunctionOpInterface function) {
  return llvm::any_of(getHostBlocks(function), [](Block *block) {
    return llvm::any_of(*block, [](Operation &op) {
      return isa<stream::AsyncBarrierOp>(op) || Waits::canTakeOverAwait(&op) ||
             (isSchedulable(&op) &&
              !cast<StreamableOpInterface>(op).isMetadata());
    });
  });
}

LogicalResult scheduleExecution(FunctionOpInterface function, bool explains,
                                Thrift thrift) {
  // So a second run changes nothing.
  if (!hasLooseWork(function))
    return success();
  FailureOr<FunctionSchedule> schedule =
      planExecution(function, explains, thrift);
  if (failed(schedule))
    return failure();
  Waits waits(function.getContext(), explains);
  for (const BlockSchedule &block : schedule->blocks)
    rewriteBlock(block, *schedule->storage, waits);
  waits.finish();
  return success();
}

} // namespace weir
