#include "Meaning.h"
#include "Replay.h"

namespace weir {

using prover::Proof;

static std::string explain(const Proof &proof) {
  if (!proof.obstacle.empty())
    return proof.obstacle;
  const prover::Suspicion &first = proof.suspicions.front();
  return (first.hasTimedOut
              ? "the solver ran out of time on whether "
              : "no proof, and no run that shows a fault, for: ") +
         prover::describeFault(first.fault);
}

std::optional<prover::PureCallee> checkMeaning(const prover::Pairing &pairing,
                                               const VerifyOptions &options,
                                               Solver &solver,
                                               FunctionReport &report) {
  if (options.skipsUnchanged && pairing.isUnchanged &&
      pairing.obstacle.empty() && options.beforeTies == options.afterTies) {
    report.verdict = Verdict::Proved;
    return std::nullopt;
  }
  auto attempt = [&](const prover::Strategy &strategy) {
    Proof proof = prove(pairing, options, solver, strategy);
    if (const prover::Suspicion *doubt =
            proof.isComplete ? findUnconfirmed(pairing, proof, options, solver)
                             : nullptr) {
      proof.isComplete = false;
      proof.suspicions = {*doubt};
    }
    return proof;
  };
  std::vector<Fault> faults;
  std::string difference;
  auto isRefuted = [&](const Proof &proof) {
    faults = replay(pairing, proof, options, solver, &difference);
    return !faults.empty();
  };

  // The cheap way to either verdict is tried first.
  const Proof first = attempt({.usesIntervals = true});
  if (pairing.interface.pureCallees &&
      (!first.isComplete || first.input != InputState::Faultless))
    return checkMeaning({pairing.modules, pairing.before, pairing.after},
                        options, solver, report);
  Proof proof = first;
  auto isSettled = [&] { return proof.isComplete || !faults.empty(); };
  auto attemptIf = [&](bool isWorthIt, const prover::Strategy &strategy) {
    if (isWorthIt && !isSettled())
      proof = attempt(strategy);
  };
  attemptIf(!first.missingWrites.empty(),
            {.droppedWrites = first.missingWrites});
  attemptIf(first.hasLoops && first.input == InputState::Faulty,
            {.usesIntervals = true, .keepsLogs = true});
  if (!isSettled() && !isRefuted(first) && pairing.obstacle.empty()) {
    attemptIf(first.restsOnIntervals, {});
    attemptIf(first.obstacle.empty(), {.isThorough = true});
    attemptIf(first.restsOnIntervals,
              {.isThorough = true, .usesIntervals = true});
    // Z3 has now had the time to find inputs.
    if (!isSettled() && first.hasTimedOut() && !proof.hasTimedOut())
      isRefuted(proof);
    attemptIf(!first.missingWrites.empty(),
              {true, std::nullopt, first.missingWrites});
    if (!isSettled() && first.hasLoops) {
      proof = attempt({true, options.unroll});
      attemptIf(!proof.missingWrites.empty(),
                {true, options.unroll, proof.missingWrites});
      if (!proof.isComplete && !proof.suspicions.empty())
        isRefuted(proof);
    }
  }

  const Proof &told = proof.isComplete ? proof : first;
  report.notes = told.notes;
  report.input = told.input;
  report.approximations = told.approximations;
  llvm::append_range(report.faults, faults);
  if (isSettled())
    llvm::append_values(report.checked, "race", "effect", "placement", "value",
                        "lifetime", "bounds", "undefined");
  else // Cycles among waits are part of what was not settled.
    llvm::erase(report.checked, "cycle");

  if (!report.faults.empty()) {
    report.verdict = Verdict::Refuted;
  } else if (!proof.isComplete) {
    report.reason =
        explain(first) + (difference.empty() ? "" : "; ") + difference;
  } else if (proof.isBounded) {
    report.verdict = Verdict::Bounded;
    report.reason =
        formatv("no fault within {0} trips of each loop; induction left {1}",
                options.unroll, explain(first));
  } else {
    report.verdict = Verdict::Proved;
    if (proof.asCallee && proof.input == InputState::Faultless &&
        proof.inputFaults.empty() && pairing.addedInitializers.empty())
      return proof.asCallee;
  }
  return std::nullopt;
}

} // namespace weir
