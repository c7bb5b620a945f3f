// Schedules the device work of a function into execute regions.

#ifndef WEIR_SCHEDULING_EXECUTION_H
#define WEIR_SCHEDULING_EXECUTION_H

#include "Scheduling/Rewrite.h"

namespace weir {

struct FunctionSchedule {
  std::unique_ptr<StorageAnalysis> storage;
  /// Outer ones first.
  std::vector<BlockSchedule> blocks;
};

/// Prepares `function`, and plans each of its blocks. With `explains`, gives
/// the reason for each decision in a remark.
FailureOr<FunctionSchedule> planExecution(FunctionOpInterface function,
                                          bool explains = false,
                                          Thrift thrift = {});

LogicalResult scheduleExecution(FunctionOpInterface function, bool explains,
                                Thrift thrift = {});

} // namespace weir

#endif // WEIR_SCHEDULING_EXECUTION_H
