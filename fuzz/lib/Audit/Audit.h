// Measures the checker against the simulator, on generated programs.

#ifndef WEIR_FUZZ_AUDIT_H
#define WEIR_FUZZ_AUDIT_H

#include "Simulator/Simulator.h"
#include "Targets/Targets.h"

namespace weir::fuzz {

struct AuditOptions {
  uint64_t firstSeed = 0;
  unsigned count = 1000, ops = 30;
  Style style;
  /// Whether each schedule gets a fault of the next kind that fits it. Then
  /// `count` is that of the faults which the simulator confirms.
  bool injectsFaults = false;
  /// What schedules the programs.
  Compiler compiler;
  /// If not empty, a folder that gets each pair with an unexpected verdict.
  std::string keepDirectory;
  /// Whether the simulator alone judges, which is faster.
  bool skipsProofs = false;
  /// For the checker, on each function.
  double timeoutSeconds = 10;
};

/// The inputs on which the simulator runs each pair.
constexpr unsigned kAuditSeeds = 16;

/// Whether the scheduler takes such programs.
inline bool isSchedulable(Style style) {
  return style.level == Level::Async && style.profile <= Profile::Folds &&
         !style.hasValueTies;
}

/// The number of programs with each verdict.
using Tally = std::array<unsigned, 4>;

void printTallyHead(raw_ostream &stream, StringRef title);
void printTally(raw_ostream &stream, StringRef name, const Tally &tally);

struct AuditResult {
  /// By what the simulator says of the schedule, or by the injected fault.
  MapVector<StringRef, Tally> rows;
  /// Programs, or injected faults.
  unsigned audited = 0;
  /// Programs that the scheduler did not schedule.
  unsigned rejected = 0;
  /// Proofs of what the simulator shows wrong.
  unsigned falseProofs = 0;
  /// Schedules with a fault that the simulator shows, or with work left out.
  unsigned wrong = 0;
  /// The sums of ours and the other compiler's, over its right schedules.
  std::array<sim::Cost, 2> costs;
  unsigned compared = 0;
};

llvm::Expected<AuditResult> runAudit(const AuditOptions &options);
void printAudit(raw_ostream &stream, const AuditResult &result);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_AUDIT_H
