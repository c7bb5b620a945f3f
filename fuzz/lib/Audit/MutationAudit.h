// Measures the checker against the simulator, on programs and their mutants.

#ifndef WEIR_FUZZ_MUTATIONAUDIT_H
#define WEIR_FUZZ_MUTATIONAUDIT_H

#include "Audit/Audit.h"

namespace weir::fuzz {

struct MutationResult {
  /// By what the simulator says of the mutant.
  Tally wrong = {}, right = {}, undecided = {};
  /// Of the programs against themselves.
  Tally unchanged = {};
  /// By op and change.
  std::map<std::pair<std::string, std::string>, Tally> changes;
  /// Of the programs against themselves, as in Simulation.
  unsigned runs = 0, faultyRuns = 0, definedRuns = 0;

  unsigned countFalseProofs() const {
    return wrong[static_cast<size_t>(Verdict::Proved)];
  }
};

/// `options.count` is that of the mutants.
llvm::Expected<MutationResult> runMutationAudit(const AuditOptions &options);
void printAudit(raw_ostream &stream, const MutationResult &result);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_MUTATIONAUDIT_H
