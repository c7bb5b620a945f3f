// How iree-opt takes source programs as far as one Stream pass.

#ifndef WEIR_FUZZ_PASSPLAN_H
#define WEIR_FUZZ_PASSPLAN_H

#include "Reference/SourceCase.h"
#include "Targets/Compiler.h"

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
  /// If it runs on functions: the passes whose dumps show the module around
  /// them.
  std::set<std::string> hosts;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PASSPLAN_H
