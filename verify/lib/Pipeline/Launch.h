// Finding and starting the tools of IREE.

#ifndef WEIR_PIPELINE_LAUNCH_H
#define WEIR_PIPELINE_LAUNCH_H

#include "Support/Files.h"

namespace weir {

using Words = std::vector<std::string>;
using Environment = std::vector<std::pair<std::string, std::string>>;

/// The least program that goes through all of IREE's passes.
inline constexpr StringLiteral kProbeProgram =
    "util.func public @probe() { util.return }\n";

/// The program behind a Python launcher of IREE's wheel, which starts much
/// faster. Any other tool stands for itself.
std::string findBareProgram(const std::string &tool);

/// The program `name` in the folder of `tool`, or else on PATH.
llvm::Expected<std::string> findCompanion(StringRef tool, StringRef name);

/// The absolute path of a tool: on PATH, so that a user's own build wins, or
/// else beside this program, where pip puts IREE. Empty if there is none.
std::string findProgram(StringRef name);

/// The variables that preload tools/LineBuffer.cpp. It only saves time, so
/// there are none where the loader could not take it.
Environment preloadLineBuffer();

/// Gives `onLine` all that `words` print, line by line.
llvm::Error runByLines(const Words &words, function_ref<void(StringRef)> onLine,
                       const Environment &environment = {});

/// Runs `words` with our standard streams.
llvm::Error runInheriting(const Words &words);

} // namespace weir

#endif // WEIR_PIPELINE_LAUNCH_H
