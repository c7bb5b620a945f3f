// Scheduling under a cap on transient memory.

#ifndef WEIR_SCHEDULING_CAPPED_H
#define WEIR_SCHEDULING_CAPPED_H

#include "Support/NearbySymbols.h"

namespace weir {

/// What a pass has to schedule.
struct CappedRun {
  /// `root` is a function or a module.
  CappedRun(Operation *root, uint64_t cap);

  SmallVector<FunctionOpInterface> functions;
  uint64_t cap;
  /// If not, their callers and callees are out of reach. A function that may
  /// have any then takes as little as it can, and a cap that is missed is no
  /// error yet.
  bool isWholeModule;
};

LogicalResult scheduleExecution(const CappedRun &run, SharedSymbols &symbols,
                                bool explains);
LogicalResult scheduleConcurrency(const CappedRun &run, SharedSymbols &symbols);

/// Fails, with the values that are live at the peak, unless the cap holds.
LogicalResult requireCap(const CappedRun &run);

/// Does that for the flag's cap. Passes on single functions cannot see what
/// calls add up to.
std::unique_ptr<Pass> createCapCheckPass();

} // namespace weir

#endif // WEIR_SCHEDULING_CAPPED_H
