// Runs findings and regression files again, and makes the one into the other.

#ifndef WEIR_FUZZ_REGRESSIONS_H
#define WEIR_FUZZ_REGRESSIONS_H

#include "Targets/Targets.h"

namespace weir::fuzz {

/// What the caller chooses in place of what a finding or a file says.
struct ReplayOptions {
  std::string target;
  Compiler compiler;
};

/// Prints a line for each finding and program at or under `path`. Gives the
/// number of those that fail.
llvm::Expected<unsigned> replay(StringRef path, const ReplayOptions &options);

/// Files a finding under `regressionsFolder`, and gives its path. An empty
/// `name` stands for the finding's own.
llvm::Expected<std::string>
promote(StringRef finding, StringRef regressionsFolder, StringRef name);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_REGRESSIONS_H
