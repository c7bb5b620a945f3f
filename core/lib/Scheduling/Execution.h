// Schedules the device work of a function into execute regions.

#ifndef WEIR_SCHEDULING_EXECUTION_H
#define WEIR_SCHEDULING_EXECUTION_H

#include "Scheduling/Rewrite.h"

namespace weir {

struct FunctionSchedule {
  std::unique_ptr<StorageAnalysis> storage;
  /// Outer ones first. Blocks with only host ops are left out.
  std::vector<BlockSchedule> blocks;
};

/// Prepares `function`, and plans each of its blocks. With `explains`, gives
/// the reason for each decision in a remark.
FailureOr<FunctionSchedule> planExecution(FunctionOpInterface function,
                                          NearbySymbols &symbols,
                                          bool explains = false);

LogicalResult scheduleExecution(FunctionOpInterface function,
                                NearbySymbols &symbols, bool explains,
                                Thrift thrift = {});

} // namespace weir

#endif // WEIR_SCHEDULING_EXECUTION_H
