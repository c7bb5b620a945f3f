// The flags that choose the compiler under test, which both tools have.

#ifndef WEIR_FUZZ_COMPILERFLAGS_H
#define WEIR_FUZZ_COMPILERFLAGS_H

#include "Compiler/Compiler.h"
#include "Support/Flag.h"

namespace weir::fuzz {

struct CompilerFlags {
  template <typename... Commands>
  explicit CompilerFlags(const Commands &...commands)
      : target(
            "target",
            "prove (the default), schedule, copies, fold, motion, loops, memoize, "
            "parse, checker, compile or pass",
            commands...),
        tool("tool", "An opt tool or iree-compile, to test in place of Weir",
             llvm::cl::value_desc("path"), commands...),
        pipeline("pass-pipeline", "Run these passes in place of the target's",
                 commands...),
        pass("pass", "For --target pass: the Stream pass to test",
             llvm::cl::value_desc("name"), commands...),
        seconds("tool-timeout", "Seconds after which the tool is cut off",
                llvm::cl::init(Compiler().seconds), commands...) {}

  Compiler getCompiler() const { return {tool, pipeline, seconds, pass}; }
  std::string getTarget() const {
    return target.empty() ? getCompiler().getUsualTarget().str()
                          : target.getValue();
  }

  Flag<std::string> target, tool, pipeline, pass;
  Flag<double> seconds;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_COMPILERFLAGS_H
