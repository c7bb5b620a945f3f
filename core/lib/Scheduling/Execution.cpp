#include "Scheduling/Execution.h"
#include "Scheduling/Explain.h"
#include "Scheduling/Prepare.h"

namespace weir {

FailureOr<std::vector<BlockSchedule>>
planExecution(FunctionOpInterface function, bool explains) {
  BarrierUses barriers = simplifyForScheduling(function);
  StorageAnalysis storage(function);
  sinkCheapOps(function, storage, explains);

  SmallVector<Block *> blocks = getHostBlocks(function);
  std::vector<BlockSchedule> schedules;
  // Growing would copy each schedule, since moving one may throw.
  schedules.reserve(blocks.size());
  for (Block *block : blocks) {
    FailureOr<BlockSchedule> schedule = planBlock(*block, storage, barriers);
    if (failed(schedule))
      return failure();
    if (explains)
      explainPlan(schedule->graph, schedule->plan);
    schedules.push_back(std::move(*schedule));
  }
  return schedules;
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

LogicalResult scheduleExecution(FunctionOpInterface function, bool explains) {
  // So a second run changes nothing.
  if (!hasLooseWork(function))
    return success();
  FailureOr<std::vector<BlockSchedule>> schedules =
      planExecution(function, explains);
  if (failed(schedules))
    return failure();
  Waits waits(function.getContext(), explains);
  for (const BlockSchedule &schedule : *schedules)
    rewriteBlock(schedule, waits);
  waits.finish();
  return success();
}

} // namespace weir
