// What two finished runs must have in common.

#ifndef WEIR_SIMULATOR_COMPARE_H
#define WEIR_SIMULATOR_COMPARE_H

#include "Simulator/Machine.h"

namespace weir::sim {

/// A result or a global, as each of two runs leaves it.
struct Output {
  std::string name;
  Type type;
  Datum before, after;
  /// False for a global that neither run assigned.
  bool isHandedOver = true;
  /// Whether the reference returns it straight from an asynchronous op or a
  /// barrier.
  bool isUnawaited = false;
  bool isMutableGlobal = false;
  /// Whether an earlier call gave it. Only its value is compared.
  bool isEarlier = false;
};

/// After a failed assert: the mutable globals whose bytes are not in flight.
std::vector<Output> pairOutputs(Machine &before, Machine &after);

/// Entries of the two traces that stand for each other.
using EffectPairs = std::vector<std::pair<const Effect *, const Effect *>>;

/// How a message names `op`.
std::string describe(Operation *op);

/// The trace, the collectives, the fences signalled, and work before asserts.
/// Gives nothing if the traces differ in more than bytes.
std::optional<EffectPairs> compareEffects(Machine &before, Machine &after,
                                          Faults &faults, Faults &byteFaults);
/// Finds effects, signals and accesses that wait for other things of the
/// outside than they did.
void compareWaits(Machine &before, Machine &after, const EffectPairs &effects,
                  Faults &faults);
/// The outputs, the bytes of lent storage, and who shares and owns storage.
void compareValues(Machine &before, Machine &after, ArrayRef<Output> outputs,
                   Faults &faults);
/// The first device work of `after` that computes what none of `before` does.
Operation *findFirstDifference(Machine &before, Machine &after);
void comparePlacement(Machine &before, Machine &after, Faults &faults);

/// Finds storage that `after` leaves unfinished for longer than `before` does.
void compareReadiness(Machine &before, Machine &after, ArrayRef<Output> outputs,
                      Faults &faults);
/// Finds storage that leaves unfinished, with nothing to wait on for it.
void checkReadiness(Machine &machine, Faults &faults);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_COMPARE_H
