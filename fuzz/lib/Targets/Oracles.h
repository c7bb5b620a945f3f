// The judges of what a compiler makes.

#ifndef WEIR_FUZZ_ORACLES_H
#define WEIR_FUZZ_ORACLES_H

#include "Compiler/Failure.h"
#include "weir/Verify.h"

namespace weir::fuzz {

/// The first fault that the simulator shows in `seeds` runs of each function.
Result simulate(ModuleOp before, ModuleOp after, unsigned seeds);

struct Simulation {
  Result failure;
  /// The runs up to that fault. In a faulty one `before` itself has a fault. A
  /// defined one is neither faulty nor inconclusive.
  unsigned runs = 0, faultyRuns = 0, definedRuns = 0;
};

/// The same, and how much the runs say. Both programs have these `ties`.
/// Without `judgesPrivate`, a private function may also use up its arguments,
/// as in the checker.
Simulation simulateFully(ModuleOp before, ModuleOp after, unsigned seeds,
                         Ties ties, bool judgesPrivate = false);

/// The first fault with which the checker refutes `after`.
Result prove(ModuleOp before, ModuleOp after, const VerifyOptions &options);

/// Device work outside an execute region.
Result findUnscheduled(ModuleOp module);

/// A `test.trip-count` that is wrong. If `isCountDue`, "none" is wrong too
/// where the bounds are constants.
Result checkTripCounts(ModuleOp module, bool isCountDue);

/// Edits can give a program faults, for which no compiler is to blame.
InputState judgeInput(ModuleOp module);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_ORACLES_H
