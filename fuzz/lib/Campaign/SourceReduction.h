// Reduces a source program, its flags and its calls.

#ifndef WEIR_FUZZ_SOURCEREDUCTION_H
#define WEIR_FUZZ_SOURCEREDUCTION_H

#include "Targets/Targets.h"

namespace weir::fuzz {

/// Keeps the guilty pass and the cause of `failure`, and a symptom if it has
/// one. `failure` becomes that of the best program so far, which goes to
/// `keep`. Gives false if the time ran out first.
llvm::Expected<bool> reduceSource(const Subject &subject, Failure &failure,
                                  function_ref<llvm::Error(StringRef)> keep,
                                  double seconds, bool keepsFlags);

/// The ops of a source program that count for its size. Nothing if it cannot be
/// read.
std::optional<size_t> countSourceOps(StringRef text, const Compiler &compiler);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SOURCEREDUCTION_H
