// Runs findings and regression files again, and makes the one into the other.

#ifndef WEIR_FUZZ_REGRESSIONS_H
#define WEIR_FUZZ_REGRESSIONS_H

#include "Targets/Targets.h"

namespace weir::fuzz {

/// What the caller chooses in place of what a finding or a file says.
struct ReplayOptions {
  std::string target;
  Compiler compiler;
  /// Whether the compiler's time limit is a choice, and not the default.
  bool hasSeconds = false;
};

struct ReplayCounts {
  unsigned passed = 0, failed = 0, untested = 0;
};

/// Prints a line for each finding and program at or under `path`, or an error
/// for one that cannot be tested, and adds it to `counts`.
void replay(StringRef path, const ReplayOptions &options, ReplayCounts &counts);

/// Files a finding under `regressionsFolder`, and gives its path. An empty
/// `name` stands for the finding's own.
llvm::Expected<std::string>
promote(StringRef finding, StringRef regressionsFolder, StringRef name);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_REGRESSIONS_H
