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

/// Whether `phase` of iree-compile comes before the Stream pipeline.
bool isEarlyPhase(StringRef phase);

} // namespace weir

#endif // WEIR_PIPELINE_COMPILECOMMAND_H
