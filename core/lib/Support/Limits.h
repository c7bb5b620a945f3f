// The limits on input, and the stack that input within them needs.

#ifndef WEIR_SUPPORT_LIMITS_H
#define WEIR_SUPPORT_LIMITS_H

#include "Support/MLIR.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace weir {

/// Adds `--max-nesting` and `--max-input-mib`.
void registerLimitFlags(
    llvm::cl::OptionCategory &category = llvm::cl::getGeneralCategory());

/// Says which limit is passed, and how to raise it. Empty if none is.
std::string checkSize(uint64_t bytes);

struct DeepNesting {
  unsigned line, column;
  std::string message;
};

/// Looks at brackets alone, since MLIR's parser recurses without a limit.
std::optional<DeepNesting> checkNesting(StringRef text);

/// Runs a tool with a stack that is large enough for the nesting that is
/// allowed.
int runWithDeepStack(function_ref<int()> tool);

} // namespace weir

#endif // WEIR_SUPPORT_LIMITS_H
