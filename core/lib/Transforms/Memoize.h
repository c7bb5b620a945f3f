// Outlines `hal.device.memoize` regions: first a plan for all, then the
// rewrite.

#ifndef WEIR_TRANSFORMS_MEMOIZE_H
#define WEIR_TRANSFORMS_MEMOIZE_H

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Util/UtilOps.h"

namespace weir {

struct MemoizePlan {
  hal::DeviceMemoizeOp op;
  /// The function of the module that it is in.
  FunctionOpInterface function;
  /// Those that results are kept for. If there are none, each use computes
  /// them.
  SmallVector<util::GlobalOp> devices;
  /// The queue affinities that results are kept for, on each device.
  SmallVector<int64_t> affinities;
  /// Its initializers go just before this op, or at the end if it is null.
  Operation *next = nullptr;
};

/// A region comes after those that it contains or calls.
std::vector<MemoizePlan> planMemoizeRegions(ModuleOp module);

void outlineMemoizeRegions(ModuleOp module, ArrayRef<MemoizePlan> plans);

} // namespace weir

#endif // WEIR_TRANSFORMS_MEMOIZE_H
