// Reduces a finding, and describes what is left of it.

#ifndef WEIR_FUZZ_FINISHING_H
#define WEIR_FUZZ_FINISHING_H

#include "Campaign/Findings.h"

namespace weir::fuzz {

/// Has `program` reduced to `path`, for as long as it has `failure`. Gives
/// false if the time ran out first.
llvm::Expected<bool> reduceToFile(const Subject &subject, ModuleOp program,
                                  const Failure &failure, const Twine &path,
                                  double seconds);

/// Reduces a finding, and adds the compiler's output and its graph. Does
/// nothing if another process is at it. If the time runs out, a later call
/// goes on from there.
llvm::Error finishFinding(StringRef folder, double seconds);

bool needsReducing(const Twine &folder, const llvm::json::Object &record);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_FINISHING_H
