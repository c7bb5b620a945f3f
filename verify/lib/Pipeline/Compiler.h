// Runs the user's iree-compile, and turns its dumps into steps as they come.

#ifndef WEIR_PIPELINE_COMPILER_H
#define WEIR_PIPELINE_COMPILER_H

#include "Pipeline/CompileCommand.h"
#include "Pipeline/Launch.h"
#include "Pipeline/Steps.h"

#include <set>

namespace weir {

/// The passes that are to have a dump before them, in either run.
struct DumpedPasses {
  std::set<std::string> util, stream;
};

/// Compiles in up to three runs: to `flow`, with dumps of the util passes; to
/// `stream`, with dumps of all passes; and from `flow` to the end, if there is
/// an output. The compiler's own messages go to `onMessage`, line by line.
/// After an error, the steps before it have still been given. If `passes` is
/// empty, one more run fills it.
llvm::Error compileInSteps(const std::string &compiler,
                           const CompileCommand &command, DumpedPasses &passes,
                           const std::function<void(PassStep)> &onStep,
                           const std::function<void(StringRef)> &onMessage);

} // namespace weir

#endif // WEIR_PIPELINE_COMPILER_H
