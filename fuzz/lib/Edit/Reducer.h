// Makes a program smaller for as long as it shows a fault.

#ifndef WEIR_FUZZ_REDUCER_H
#define WEIR_FUZZ_REDUCER_H

#include "Support/MLIR.h"

namespace weir::fuzz {

struct Reduction {
  /// Gets only valid programs.
  function_ref<llvm::Expected<bool>(StringRef text)> showsFault;
  /// Gets each program that is the best so far.
  function_ref<llvm::Error(StringRef text)> keep;
  double seconds;
};

/// Gives false if the time ran out first.
llvm::Expected<bool> reduce(ModuleOp program, const Reduction &reduction);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_REDUCER_H
