// The flags that choose the compiler under test, which both tools have.

#ifndef WEIR_FUZZ_COMPILERFLAGS_H
#define WEIR_FUZZ_COMPILERFLAGS_H

#include "Support/Flag.h"
#include "Targets/Compiler.h"

namespace weir::fuzz {

struct CompilerFlags {
  template <typename... Commands>
  explicit CompilerFlags(const Commands &...commands)
      : target("target",
               "prove (the default), schedule, fold, motion, loops, memoize, "
               "parse or checker",
               commands...),
        tool("tool", "Another opt tool to test in place of Weir",
             llvm::cl::value_desc("path"), commands...),
        pipeline("pass-pipeline", "Run these passes in place of the target's",
                 commands...),
        seconds("tool-timeout", "Seconds after which the tool is cut off",
                llvm::cl::init(Compiler().seconds), commands...) {}

  Compiler getCompiler() const { return {tool, pipeline, seconds}; }
  std::string getTarget() const {
    return target.empty() ? "prove" : target.getValue();
  }

  Flag<std::string> target, tool, pipeline;
  Flag<double> seconds;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_COMPILERFLAGS_H
