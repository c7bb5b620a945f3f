// Finds the pass behind a failure that the checker does not explain.

#ifndef WEIR_FUZZ_CULPRIT_H
#define WEIR_FUZZ_CULPRIT_H

#include "Source/Model.h"
#include "Source/StepJudge.h"

namespace weir::fuzz {

/// The pass in which the launch of `words` fails, crashes or hangs. Empty if
/// that is before all passes.
llvm::Expected<std::string> findFailingPass(Words words, StringRef input,
                                            double seconds,
                                            const Scratch &folder);

/// Gives its cause to `failure`, a wrong run of the `kSourceName` in `folder`,
/// of which no step is refuted. It evaluates the module after each pass up to
/// the end of the Stream phase. If the numbers go wrong across passes that were
/// all proved, the checker is to blame.
llvm::Error explainWrongRun(const Compiler &compiler, const Scratch &folder,
                            const Model &model, const Judgement &judgement,
                            Failure &failure);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CULPRIT_H
