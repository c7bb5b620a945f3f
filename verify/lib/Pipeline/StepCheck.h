// Checks one step.

#ifndef WEIR_PIPELINE_STEPCHECK_H
#define WEIR_PIPELINE_STEPCHECK_H

#include "Pipeline/StepResult.h"
#include "Pipeline/Steps.h"

namespace weir {

/// Sees a function that has been checked, and may add to its report.
using Inspector = std::function<void(const FunctionReport &,
                                     llvm::json::Object &, raw_ostream &)>;

struct StepOptions {
  /// Its ties are those of each step, unless the next two are set.
  VerifyOptions verify;
  std::optional<Ties> beforeTies, afterTies;
  /// Whether elided constants are told apart by their locations. If not, two of
  /// one type count as the same.
  bool locatesWeights = false;
  /// Whether all functions of a step share the timeout of `verify`.
  bool isTimeoutForStep = false;
  /// Whether a refuted step gets a diff and a graph.
  bool illustratesFaults = false;
  /// What the dumps are called in locations.
  std::string logName;
  /// If not empty, gets a folder for each step that is not proved.
  std::string keepDirectory;
  /// If set, gives the inspector of one step.
  std::function<Inspector(ModuleOp before, ModuleOp after)> makeInspector;
};

/// Parses the dumps of `step` that no earlier step has. Gives the reason if one
/// cannot be read. A step on a function does without the rest of its module, if
/// that is what cannot be read.
std::optional<std::string> parseStep(MLIRContext &context, PassStep &step,
                                     const StepOptions &options);

/// `step` is parsed, and is the one with this `number`.
StepResult checkStep(const PassStep &step, unsigned number,
                     const StepOptions &options);

} // namespace weir

#endif // WEIR_PIPELINE_STEPCHECK_H
