// How iree-opt takes source programs as far as one Stream pass.

#ifndef WEIR_FUZZ_PASSPLAN_H
#define WEIR_FUZZ_PASSPLAN_H

#include "Compiler/Compiler.h"
#include "Reference/SourceCase.h"

#include <set>

namespace weir::fuzz {

/// A pass that changes nothing, and whose dump says that a program begins.
constexpr StringLiteral kFirstPass = "iree-util-verify-initialization-order";

struct PassPlan {
  /// Learns it from the dumps of a small program, once for each tool and pass.
  static llvm::Expected<const PassPlan *> get(const Compiler &compiler);

  /// Runs the passes on each module inside the input, as iree-compile would
  /// with the flags of `source`.
  Words getCommand(const Compiler &compiler, const SourceCase &source) const;

  /// The shortest part of the Stream pipeline that has all runs of the pass.
  std::string streamPipeline;
  std::string firstStreamPass;
  /// The passes that are to have a dump before them, and after them. For a pass
  /// on functions, some are there to show the module around those.
  std::set<std::string> dumpedBefore, dumpedAfter;
  bool isOnFunctions = false;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PASSPLAN_H
