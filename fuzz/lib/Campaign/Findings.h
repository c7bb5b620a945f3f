// A finding is a folder with `input.mlir`, `reduced.mlir` and `finding.json`.
// Its name follows from the cause, so each cause is filed once.

#ifndef WEIR_FUZZ_FINDINGS_H
#define WEIR_FUZZ_FINDINGS_H

#include "Campaign/Records.h"
#include "Targets/Targets.h"

#include "llvm/ADT/StringSet.h"

namespace weir::fuzz {

/// Tells a libFuzzer target what to test and where to file findings, as JSON.
/// Without it, the target tests our passes and aborts at a failure.
constexpr StringLiteral kJobVariable = "WEIR_FUZZ_JOB";

/// The findings in a folder, which may hold a user's notes too.
std::vector<std::string> listFindings(const Twine &findingsFolder);

/// The IDs that start the lines of `text`, bare or as a run prints them.
llvm::StringSet<> parseFindingIds(StringRef text);

/// Whether `known` has the ID of the finding in `folder`, or a former ID of it.
bool isKnown(StringRef folder, const llvm::StringSet<> &known);

/// The command that runs the finding in `folder` again, from anywhere.
std::string getReplayCommand(StringRef folder);

std::string getFindingId(const Compiler &compiler, const Failure &failure);

/// Files `failure` under `findingsFolder`, unless its cause is there. The
/// folder appears whole or not at all.
llvm::Error fileFinding(StringRef findingsFolder, const Subject &subject,
                        StringRef input, const Failure &failure);

/// Has `program` reduced to `path`, for as long as it has `failure`. Gives
/// false if the time ran out first.
llvm::Expected<bool> reduceToFile(const Subject &subject, ModuleOp program,
                                  const Failure &failure, const Twine &path,
                                  double seconds);

/// Reduces a finding, and adds the compiler's output and its graph. Does
/// nothing if another process is at it. If the time runs out, a later call
/// goes on from there.
llvm::Error finishFinding(StringRef folder, double seconds);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_FINDINGS_H
