// What checking one step has found. It holds no IR, and travels as JSON from
// the process that checks to the one that reports.

#ifndef WEIR_PIPELINE_STEPRESULT_H
#define WEIR_PIPELINE_STEPRESULT_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// One op of a fault.
struct FaultyOp {
  /// Where it comes from. Line 0 is nowhere.
  std::string file;
  int64_t line = 0, column = 0;
  /// Its name, and its text without its regions.
  std::string name, text;
  bool isAfter = false;
};

struct StepFault {
  std::string function, kind, message;
  /// The flags with which weir-run shows it.
  std::vector<std::string> inputs;
  std::vector<FaultyOp> ops;
  /// As in Fault. It does not travel.
  std::optional<sim::Cause> cause;
};

struct StepResult {
  /// None for a step that is out of scope.
  std::optional<Verdict> verdict;
  /// Whether its text and its meaning are the same on both sides.
  bool isUnchanged = false;
  /// Whether a function that it does not prove had a fault of its own before.
  bool hasFaultyInput = false;
  /// Why it is neither proved nor refuted.
  std::string reason;
  std::vector<StepFault> faults;
  /// For its first fault, if asked for: what the pass changed, and a graph as
  /// DOT.
  std::string diff, graph;
  /// The reports on its functions, as weir-verify prints them.
  std::string text;
  llvm::json::Array functions;
  /// The name of the folder with its IR, and why that could not be written.
  std::string keptIn, keepError;
  double seconds = 0;
};

inline StepResult makeUnknownStep(const Twine &reason) {
  return {.verdict = Verdict::Unknown, .reason = reason.str()};
}

/// A verdict, or `unchecked`.
StringRef describeVerdict(const StepResult &result);

llvm::json::Value toJSON(const FaultyOp &op);
llvm::json::Value toJSON(const StepFault &fault);
llvm::json::Value toJSON(const StepResult &result);
bool fromJSON(const llvm::json::Value &value, FaultyOp &op,
              llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, StepFault &fault,
              llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, StepResult &result,
              llvm::json::Path path);

} // namespace weir

#endif // WEIR_PIPELINE_STEPRESULT_H
