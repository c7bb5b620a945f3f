// Turns what the prover suspects into a run of the simulator that shows it.

#ifndef WEIR_REPLAY_H
#define WEIR_REPLAY_H

#include "Refinement/Prover.h"

namespace weir {

/// Runs both functions on the inputs that `proof` suggests, and then on others.
/// Returns the faults of the first run that shows any. If runs differ in a way
/// that need not be a fault, `doubt` says so.
std::vector<Fault> replay(const prover::Pairing &pairing,
                          const prover::Proof &proof,
                          const VerifyOptions &options, const Solver &clock,
                          std::string *doubt = nullptr);

/// The first of `proof.inputFaults` that no run shows. Null if all are shown.
const prover::Suspicion *findUnconfirmed(const prover::Pairing &pairing,
                                         const prover::Proof &proof,
                                         const VerifyOptions &options,
                                         const Solver &clock);

/// A run of `after` that breaks the memory cap. `before` may be null.
std::optional<Fault> findRunOverCap(FunctionOpInterface before,
                                    FunctionOpInterface after,
                                    const VerifyOptions &options);

} // namespace weir

#endif // WEIR_REPLAY_H
