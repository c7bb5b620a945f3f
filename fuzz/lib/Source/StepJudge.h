// Has the checker judge the steps of one program, in a process of its own.

#ifndef WEIR_FUZZ_STEPJUDGE_H
#define WEIR_FUZZ_STEPJUDGE_H

#include "Pipeline/Compiler.h"
#include "Source/Outcome.h"

namespace weir::fuzz {

using StepSource = function_ref<void(const std::function<void(PassStep)> &)>;

struct Judgement {
  /// Its failure is that of the first step that is refuted.
  Outcome outcome;
  /// The passes before that with a step that is neither proved nor refuted.
  std::vector<std::string> undecided;
  /// How many of those ran before the first Stream pass.
  size_t earlyUndecided = 0;
};

struct JudgeOptions {
  /// For all steps. Each gets a share.
  double seconds;
  size_t programBytes = 0;
  /// Whether steps are left out, which may have broken the input of a later
  /// one.
  bool hasGaps = false;
  /// If set, it is handed back as `source` has left it.
  DumpedPasses *passes = nullptr;
};

llvm::Expected<Judgement> judgeSteps(StepSource source,
                                     const JudgeOptions &options);

/// Makes `pass` the guilty one, and a part of the cause.
void blame(Failure &failure, StringRef pass);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_STEPJUDGE_H
