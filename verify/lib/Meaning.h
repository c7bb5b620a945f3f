// Decides one pair of functions, with the prover and the simulator.

#ifndef WEIR_MEANING_H
#define WEIR_MEANING_H

#include "Refinement/Prover.h"

namespace weir {

/// Adds to `report`, which has the verdict `unknown` or is already refuted.
/// Gives what callers may take the function as, if it is proved and pure.
std::optional<prover::PureCallee> checkMeaning(const prover::Pairing &pairing,
                                               const VerifyOptions &options,
                                               Solver &solver,
                                               FunctionReport &report);

} // namespace weir

#endif // WEIR_MEANING_H
