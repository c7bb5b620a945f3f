// Checks that one program is a right transformation of another.

#ifndef WEIR_VERIFY_H
#define WEIR_VERIFY_H

#include "mlir/IR/BuiltinOps.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace weir {

namespace sim {
enum class Cause : uint8_t;
} // namespace sim

/// From best to worst.
enum class Verdict : uint8_t { Proved, Bounded, Unknown, Refuted };

llvm::StringRef toString(Verdict verdict);

/// One op of a counterexample.
struct FaultStep {
  mlir::Location location;
  std::string text;
};

struct Fault {
  /// cycle, dominance, race, value, effect, placement, lifetime, bounds,
  /// undefined, unscheduled or memory.
  std::string kind;
  std::string message;
  std::vector<FaultStep> steps;
  /// The flags with which weir-run shows the fault. Empty for a fault that is
  /// plain from the text of the program.
  std::vector<std::string> replayFlags;
  /// For a fault that a run shows: a finer kind. Its values may change between
  /// releases.
  std::optional<sim::Cause> cause;
};

/// What the checker has found of the input by itself, from best to worst.
enum class InputState : uint8_t {
  Faultless,
  /// It reads overwritten bytes through the value from before the write.
  ReadsStaleBytes,
  /// It may have a race, or preconditions that cannot hold.
  Faulty
};

struct FunctionReport {
  std::string name;
  Verdict verdict = Verdict::Proved;
  /// The properties that the verdict is about.
  std::vector<std::string> checked;
  std::vector<Fault> faults;
  /// Why the verdict is bounded or unknown.
  std::string reason;
  /// Remarks on the input, which do not count against the transformation.
  std::vector<std::string> notes;
  /// What the checker modelled coarsely. That can only make a proof harder.
  std::vector<std::string> approximations;
  InputState input = InputState::Faultless;
};

struct Report {
  std::vector<FunctionReport> functions;

  /// The worst of the functions' verdicts. Unknown if there are none.
  Verdict getVerdict() const;
};

/// What the tied result of an op that writes is: its operand's storage, changed
/// in place, or a changed copy, as before copy-on-write.
enum class Ties : uint8_t { Reference, Value };

struct VerifyOptions {
  /// Whether device work outside an execute region is a fault.
  bool expectScheduled = false;
  /// For each function.
  double timeoutSeconds = 60;
  /// The trips that are checked of loops that induction does not prove.
  unsigned unroll = 3;
  /// If not empty, a folder that gets each solver query as an SMT-LIB 2 file.
  std::string smtDirectory;
  /// If not null, an op of the output: only the functions at or in it are
  /// checked.
  mlir::Operation *onlyWithin = nullptr;
  Ties beforeTies = Ties::Reference, afterTies = Ties::Reference;
  /// Whether the modules are whole programs. Their private globals then hold
  /// only what initializers and earlier calls can leave there. That is so
  /// anyway if the two declare different ones.
  bool areWholePrograms = false;
  /// For all functions together.
  std::chrono::steady_clock::time_point deadline =
      std::chrono::steady_clock::time_point::max();
  /// Whether a function that is the same on both sides, with all that it uses,
  /// is proved without a run. It then gets no notes on its own faults.
  bool skipsUnchanged = false;
  /// If given, no interleaving of the output may have more transient bytes live
  /// on one device.
  std::optional<uint64_t> memoryCap = std::nullopt;
};

/// Compares the functions and initializers of two modules of one context.
/// `before` must be valid. `after` may break dominance; if it is invalid in
/// another way, that is reported as a diagnostic and the result is failure.
mlir::FailureOr<Report> verifyTransformation(mlir::ModuleOp before,
                                             mlir::ModuleOp after,
                                             const VerifyOptions &options = {});

} // namespace weir

#endif // WEIR_VERIFY_H
