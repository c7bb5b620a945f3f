// The command line of iree-compile, taken apart so that it can run in stages.

#ifndef WEIR_PIPELINE_COMPILECOMMAND_H
#define WEIR_PIPELINE_COMPILECOMMAND_H

#include "Support/MLIR.h"

namespace weir {

struct CompileCommand {
  /// `words` are those after the program's name, without Weir's own flags.
  static llvm::Expected<CompileCommand> parse(ArrayRef<std::string> words);

  /// The flags that say what is compiled, and not how it is printed.
  std::vector<std::string> getCompilingFlags() const;

  std::string model;
  std::optional<std::string> output, from, to;
  /// All other words.
  std::vector<std::string> flags;
};

/// For a tool that takes the arguments of iree-compile. Parses `--weir-*`,
/// `--help` and `--version`, and gives all other words. Prints any error.
std::optional<std::vector<std::string>> parseOwnFlags(int argc, char **argv,
                                                      StringRef overview);

/// The phases of iree-compile before the Stream pipeline.
inline constexpr StringLiteral kEarlyPhases[] = {"start",
                                                 "input",
                                                 "abi",
                                                 "preprocessing",
                                                 "global-optimization",
                                                 "dispatch-creation",
                                                 "flow"};

inline bool isEarlyPhase(StringRef phase) {
  return llvm::is_contained(kEarlyPhases, phase);
}

} // namespace weir

#endif // WEIR_PIPELINE_COMPILECOMMAND_H
