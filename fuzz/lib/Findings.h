// A finding is a folder with `input.mlir`, `reduced.mlir` and `finding.json`.
// Its name follows from the cause, so each cause is filed once.

#ifndef WEIR_FUZZ_FINDINGS_H
#define WEIR_FUZZ_FINDINGS_H

#include "Targets.h"

namespace weir::fuzz {

/// The version of `finding.json` and `campaign.json` that is written.
constexpr int kFormatVersion = 1;

/// Tells a libFuzzer target where to file findings. Without it, one aborts.
constexpr StringLiteral kFindingsVariable = "WEIR_FINDINGS";

/// Files `failure` under `findingsDirectory`, unless its cause is there. The
/// folder appears whole or not at all. `reduce` is called only for a new one.
llvm::Error fileFinding(StringRef findingsDirectory, const Target &target,
                        StringRef input, const Failure &failure,
                        function_ref<std::string()> reduce);

/// The folders of the findings, sorted.
std::vector<std::string> listFindings(StringRef findingsDirectory);

llvm::Error writeFile(const Twine &path, StringRef text);
llvm::Expected<std::string> readFile(const Twine &path);

/// Reads a JSON object, and refuses one of a version that is newer than ours.
llvm::Expected<llvm::json::Object> readVersioned(const Twine &path);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_FINDINGS_H
