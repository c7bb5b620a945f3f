// Mutates programs that were not generated, such as the seeds of a user.

#ifndef WEIR_FUZZ_MUTATOR_H
#define WEIR_FUZZ_MUTATOR_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// A valid program that differs a little from `program`, with an op of `donor`
/// if there is one. Nothing if no change was found.
std::optional<std::string> mutate(ModuleOp program, ModuleOp donor,
                                  uint64_t seed);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_MUTATOR_H
