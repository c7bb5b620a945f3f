// Starts the programs of the compiler under test.

#ifndef WEIR_FUZZ_TOOL_H
#define WEIR_FUZZ_TOOL_H

#include "Compiler/Process.h"
#include "Pipeline/Launch.h"

namespace weir::fuzz {

/// Runs `words`, in `folder` if there is one. A tool that is built for coverage
/// leaves its counts there.
llvm::Expected<Ending> launch(std::vector<std::string> words, StringRef input,
                              double seconds, const Scratch *folder = nullptr);

/// A hash for each counter that the last launch in `folder` has reached, and
/// roughly how often. Empty unless the tool is built with Clang's
/// -fprofile-instr-generate or -fprofile-generate.
std::vector<uint64_t> readCoverage(const Scratch &folder);

/// The line of `tool --version` that has a version. Empty if none has.
std::string getVersion(const std::string &tool);

/// The line with the error of a tool that has failed, or else its first.
std::string quoteError(const Ending &ending);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TOOL_H
