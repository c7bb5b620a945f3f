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

/// The command that runs the finding in `folder` again.
std::string getReplayCommand(StringRef folder);

std::string getFindingId(const Compiler &compiler, const Failure &failure);

/// Files `failure` under `findingsFolder`, unless its cause is there. The
/// folder appears whole or not at all.
llvm::Error fileFinding(StringRef findingsFolder, const Subject &subject,
                        StringRef input, const Failure &failure);

/// Whether to file `failure` would add nothing.
bool isSettled(StringRef findingsFolder, const Subject &subject,
               const Failure &failure);

/// In a finding that only the checker showed at first: a later program with the
/// same cause, on which IREE's tools show it too.
constexpr StringLiteral kLateSymptomFile = "/with-symptom.mlir";
bool hasLateSymptom(const Twine &folder);

/// Puts what `failure` shows of `reduced.mlir` in `record`, and beside it.
llvm::Error describeFailure(const std::string &folder, const Failure &failure,
                            llvm::json::Object &record);

/// The findings that no run has reported. No other caller gets them.
std::vector<std::string> claimFindings(const Twine &findingsFolder);

std::string getCampaignOf(const Twine &finding);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_FINDINGS_H
