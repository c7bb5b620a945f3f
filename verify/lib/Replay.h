// Turns what the prover suspects into a run of the simulator that shows it.

#ifndef WEIR_REPLAY_H
#define WEIR_REPLAY_H

#include "Prover/Prover.h"

namespace weir {

/// Runs both functions on the inputs that `proof` suggests, and then on others.
/// Returns the faults of the first run that shows any.
std::vector<Fault> replay(FunctionOpInterface before, FunctionOpInterface after,
                          const prover::Proof &proof, const Solver &clock);

} // namespace weir

#endif // WEIR_REPLAY_H
