#include "Scheduling/Execution.h"
#include "Scheduling/Explain.h"
#include "Scheduling/Prepare.h"
#include "Scheduling/Tasks.h"

namespace weir {

static FailureOr<FunctionSchedule> plan(FunctionOpInterface function,
                                        Survey survey, NearbySymbols &symbols,
                                        bool explains, Thrift thrift) {
  BarrierUses barriers = simplifyForScheduling(function, survey, symbols);
  auto storage = std::make_unique<StorageAnalysis>(function, symbols);
  // Cheap ops sink only into blocks that have work already.
  bool hasSunk = sinkCheapOps(survey.cheapOps, *storage, explains);
  if (thrift.repeats)
    repeatCheapOps((hasSunk ? Survey(function) : survey).cheapOps, *storage,
                   explains);

  SizeEstimates sizes(function);
  std::vector<BlockSchedule> schedules;
  // Growing would copy each schedule, since moving one may throw.
  schedules.reserve(survey.busyBlocks.size());
  for (Block *block : survey.busyBlocks) {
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

FailureOr<FunctionSchedule> planExecution(FunctionOpInterface function,
                                          NearbySymbols &symbols,
                                          bool explains) {
  return plan(function, Survey(function), symbols, explains, {});
}

LogicalResult scheduleExecution(FunctionOpInterface function,
                                NearbySymbols &symbols, bool explains,
                                Thrift thrift) {
  Survey survey(function);
  // So a second run changes nothing.
  if (!survey.hasLooseWork)
    return success();
  FailureOr<FunctionSchedule> schedule =
      plan(function, std::move(survey), symbols, explains, thrift);
  if (failed(schedule))
    return failure();
  Waits waits(function.getContext(), explains);
  for (const BlockSchedule &block : schedule->blocks)
    rewriteBlock(block, *schedule->storage, waits);
  waits.finish();
  return success();
}

} // namespace weir
