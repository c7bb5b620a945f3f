// How a trial fails, and which failures count as one.

#ifndef WEIR_FUZZ_FAILURE_H
#define WEIR_FUZZ_FAILURE_H

#include "Compiler/Process.h"
#include "Pipeline/StepResult.h"
#include "Simulator/Fault.h"
#include "Support/FirstError.h"
#include "weir/Verify.h"

namespace weir::fuzz {

/// What a report needs of a failure of a source program.
struct Evidence {
  /// The guilty pass, if it is known.
  std::string pass;
  /// The program, with the inputs that show the failure.
  std::string program;
  /// What IREE's tools do wrong with it. Empty if only the checker sees a
  /// fault.
  std::string symptom;
  /// The results of the first wrong call, which `symptom` names.
  std::string expected, actual;
  /// What the pass was given, how it changed that, and a picture as DOT.
  std::string before, diff, graph;
  /// The passes that an opt tool runs on `before`, or else on the program.
  std::string pipeline;
  /// Whether the checker is at fault, for a false proof.
  bool blamesChecker = false;
};

struct Failure {
  /// A kind of fault, or crash, error or timeout.
  std::string kind;
  /// What failures with the same cause have in common.
  std::string cause;
  std::string message;
  /// What the compiler made, if it got that far.
  std::string output;
  /// The end of what its process wrote to standard error.
  std::string errors;
  /// The kinds and causes that it was filed under before its kind existed.
  std::vector<std::pair<std::string, std::string>> formerly;
  Evidence evidence;

  /// Changes the cause, and the former ones alike.
  void rewordCause(function_ref<std::string(const std::string &)> reword) {
    cause = reword(cause);
    for (auto &former : formerly)
      former.second = reword(former.second);
  }
  bool isSameAs(const Failure &other) const {
    return kind == other.kind && cause == other.cause;
  }
};

using Result = std::optional<Failure>;

/// A fault of `after` that the simulator shows.
Failure classifyFault(const sim::Fault &fault, ModuleOp before, ModuleOp after);

/// The same for a fault in `ops` that the checker reports.
Failure classifyFault(const Fault &fault, ArrayRef<Operation *> ops,
                      ModuleOp before, ModuleOp after);

/// The same for a fault of a step, without a look at the programs.
Failure classifyFault(const StepFault &fault);

/// For a failure that another process has found.
std::string serialise(const Failure &failure);
Result deserialise(StringRef text);

/// An error that a compiler reports.
Failure classifyError(StringRef stage, StringRef message);

/// The first error of a compiler that has written `errors`.
Failure classifyToolError(StringRef errors);

/// What the standard error of a process says of its crash or timeout.
/// `otherwise` is the cause if it says nothing.
Failure classifyCrash(StringRef log, StringRef otherwise = "signal");

/// As much of the end of `log` as a failure keeps.
std::string getTail(StringRef log);

/// Nothing for a process that came to its end.
Result classifyEnding(const Ending &ending);

/// Keeps the first error that is reported while it lives.
struct FirstError : weir::FirstError {
  using weir::FirstError::FirstError;

  Failure blame(StringRef stage) const { return classifyError(stage, message); }
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_FAILURE_H
