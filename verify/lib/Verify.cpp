#include "weir/Verify.h"
#include "Functions/Functions.h"
#include "Replay.h"
#include "Structure/Structure.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"

namespace weir {

StringRef toString(Verdict verdict) {
  static constexpr std::array<StringLiteral, 4> kNames = {"proved", "bounded",
                                                          "unknown", "refuted"};
  return kNames[static_cast<size_t>(verdict)];
}

Verdict Report::getVerdict() const {
  Verdict worst = functions.empty() ? Verdict::Unknown : Verdict::Proved;
  for (const FunctionReport &function : functions)
    worst = std::max(worst, function.verdict);
  return worst;
}

static void addFaults(FunctionReport &report, ArrayRef<Fault> faults) {
  llvm::append_range(report.faults, faults);
  if (!faults.empty())
    report.verdict = Verdict::Refuted;
}

static void giveUp(FunctionReport &report, const Twine &reason) {
  if (report.verdict == Verdict::Refuted)
    return;
  report.verdict = Verdict::Unknown;
  report.reason = reason.str();
}

static void checkStructure(Operation *function, Solver &solver,
                           FunctionReport &report) {
  for (auto check : {checkValueCycles, checkDominance}) {
    Faults faults = check(solver, function);
    if (failed(faults))
      return giveUp(report, "the solver ran out of time");
    addFaults(report, *faults);
  }
  report.checked = {"cycle", "dominance"};
}

static bool holds(const prover::Proof &proof) {
  return proof.obstacle.empty() && proof.suspicions.empty();
}

static std::string explain(const prover::Proof &proof) {
  if (!proof.obstacle.empty())
    return proof.obstacle;
  const Fault &fault = proof.suspicions.front().fault;
  std::string text =
      "no proof, and no run that shows a fault, for: " + fault.message;
  for (const FaultStep &step : fault.steps)
    text += "; " + step.text + " at " + prover::toString(step.location);
  return text;
}

static void checkMeaning(FunctionOpInterface before, FunctionOpInterface after,
                         prover::Bodies &bodies, Solver &solver,
                         const VerifyOptions &options, FunctionReport &report) {
  auto isRefuted = [&](const prover::Proof &proof) {
    std::vector<Fault> faults = replay(before, after, proof, solver);
    addFaults(report, faults);
    return !faults.empty();
  };
  // The cheap way to a verdict is tried first, for either verdict.
  prover::Proof proof =
      prove(before, after, bodies, solver, prover::Method::ByForm);
  bool isSettled = holds(proof) || isRefuted(proof);
  if (!isSettled && proof.hasLoops)
    if (prover::Proof second =
            prove(before, after, bodies, solver, prover::Method::BySolver);
        holds(second)) {
      proof = second;
      isSettled = true;
    }
  report.notes = proof.notes;
  if (!isSettled && proof.hasLoops) {
    prover::Proof bounded = prove(before, after, bodies, solver,
                                  prover::Method::Unrolled, options.unroll);
    isSettled =
        holds(bounded) || (!bounded.suspicions.empty() && isRefuted(bounded));
    if (holds(bounded) && report.verdict == Verdict::Proved) {
      report.verdict = Verdict::Bounded;
      report.reason =
          formatv("no fault within {0} trips of each loop; induction left {1}",
                  options.unroll, explain(proof));
    }
  }
  if (!isSettled) {
    // Cycles among waits are part of what was not settled.
    llvm::erase(report.checked, "cycle");
    return giveUp(report, explain(proof));
  }
  llvm::append_values(report.checked, "race", "effect", "placement");
  if (proof.valueObstacle.empty())
    report.checked.emplace_back("value");
  else
    giveUp(report, "value: " + proof.valueObstacle);
}

FailureOr<Report> verifyTransformation(ModuleOp before, ModuleOp after,
                                       const VerifyOptions &options) {
  NamedFunctions inputs = getFunctions(before),
                 outputs = getFunctions(after, before);
  if (Operation *root = options.onlyWithin; root && root != after) {
    outputs.remove_if(
        [&](const auto &named) { return !root->isAncestor(named.second); });
    inputs.remove_if(
        [&](const auto &named) { return !outputs.contains(named.first); });
  }
  Report report;
  std::string writeError;
  std::vector<double> spent;
  auto withSolver = [&](double seconds, function_ref<void(Solver &)> run) {
    auto start = std::chrono::steady_clock::now();
    Solver solver(seconds, options.smtDirectory);
    run(solver);
    if (!solver.getWriteError().empty())
      writeError = solver.getWriteError();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  };

  for (auto &[name, function] : outputs) {
    FunctionReport &entry = report.functions.emplace_back(FunctionReport{name});
    spent.push_back(withSolver(options.timeoutSeconds, [&](Solver &solver) {
      checkStructure(function, solver, entry);
    }));
  }
  // The models trust the verifier, which stops at a broken function.
  bool isBroken = report.getVerdict() == Verdict::Refuted;
  if (!isBroken && failed(mlir::verify(after)))
    return failure();

  prover::Bodies bodies;
  Operation *obstacle =
      isBroken ? nullptr
               : prover::AddedInitializers(before, after, bodies.symbols)
                     .getObstacle();
  llvm::StringSet<> isJudgedByUsers;
  for (auto [entry, named, seconds] :
       llvm::zip_equal(report.functions, outputs, spent)) {
    FunctionOpInterface input = inputs.lookup(entry.name),
                        output = named.second;
    if (isBroken) {
      llvm::erase(entry.checked, entry.faults.empty() ? "cycle" : "");
      giveUp(entry,
             "another function breaks dominance, so the module is not valid");
      continue;
    }
    if (entry.verdict != Verdict::Proved)
      continue;
    if (options.expectScheduled) {
      addFaults(entry, checkScheduled(output));
      entry.checked.emplace_back("unscheduled");
    }
    if (obstacle)
      giveUp(entry, "an added initializer does more than compute constants: " +
                        describe(obstacle) + " at " +
                        prover::toString(obstacle->getLoc()));
    else if (!input &&
             (!isa<util::InitializerOp>(output) ||
              StringRef(entry.name).starts_with("added-initializer#")))
      isJudgedByUsers.insert(entry.name);
    else if (!input)
      giveUp(entry, "the input has no such initializer");
    else if (input.getFunctionType() != output.getFunctionType())
      giveUp(entry, "its signature has changed");
    else
      withSolver(options.timeoutSeconds - seconds, [&](Solver &solver) {
        checkMeaning(input, output, bodies, solver, options, entry);
      });
  }

  // Start-up results are kept only for what a private function's callers give.
  if (!isBroken && !getAddedInitializers(after, before).empty())
    for (FunctionReport &entry : report.functions)
      if (entry.verdict != Verdict::Proved &&
          isOnlyCalled(outputs[entry.name]) &&
          llvm::none_of(entry.faults, [](const Fault &fault) {
            return fault.kind == "unscheduled";
          })) {
        entry.faults.clear();
        isJudgedByUsers.insert(entry.name);
      }

  // A new function, like a private one that is gone, is judged through its
  // callers.
  llvm::erase_if(report.functions, [&](const FunctionReport &entry) {
    return entry.faults.empty() && isJudgedByUsers.contains(entry.name);
  });
  for (auto &[name, function] : inputs)
    if (!outputs.contains(name) && !function.isPrivate()) {
      FunctionReport &entry =
          report.functions.emplace_back(FunctionReport{name});
      if (function->hasAttr(SymbolTable::getSymbolAttrName()))
        addFaults(
            entry,
            Fault{"effect", "the function is gone", {makeStep(function)}});
      else
        giveUp(entry, "the output has fewer initializers");
    }
  if (!writeError.empty())
    return emitError(UnknownLoc::get(before.getContext()))
           << "cannot write " << writeError;
  return report;
}

} // namespace weir
