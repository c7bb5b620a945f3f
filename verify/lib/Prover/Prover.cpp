#include "Prover/Prover.h"
#include "Prover/Executor.h"
#include "Prover/Query.h"
#include "Prover/WorkChecks.h"
#include "Structure/Structure.h"

namespace weir::prover {

std::string toString(Location location) {
  auto file = location->findInstanceOf<FileLineColLoc>();
  if (!file)
    return "unknown location";
  return formatv("{0}:{1}:{2}", file.getFilename().getValue(), file.getLine(),
                 file.getColumn());
}

static std::string describeAt(Operation *op) {
  return describe(op) + " at " + toString(op->getLoc());
}

namespace {
/// Settles the observables and duties of two summaries.
class Comparison {
public:
  Comparison(Terms &terms, const Summary &before, const Summary &after,
             const Induction &classes, Solver &solver, Proof &proof)
      : terms(terms), before(before), after(after), classes(classes),
        solver(solver), proof(proof) {}

  void run() {
    for (const Summary *summary : {&before, &after})
      for (Term bound : summary->bounds)
        if (Term holds = classes.get(bound); !holds->isTrue())
          bounds.push_back(holds);
    if (!bounds.empty() && solve(solver, "bounds", bounds).result != z3::sat) {
      proof.obstacle = "no run ends within the unrolling";
      return;
    }
    checkDuties();
    checkObservables();
    checkLoopsEnd();
    for (const auto &entry : after.outsideWaits)
      if (!before.outsideWaits.contains(entry.getKey()))
        suspect({"effect",
                 ("the input does not wait for " + entry.getKey()).str(),
                 {makeStep(entry.getValue())}});
    for (auto check : {checkPlacement, checkAssertOrder})
      for (Fault &fault : check(before, after, classes))
        suspect(std::move(fault));
  }

private:
  static constexpr size_t kMaxSuspicions = 8, kMaxNotes = 3,
                          kMaxPreconditions = 400;
  /// Of the time that is left, for a query that the verdict can do without.
  static constexpr double kShare = 0.02;

  bool hasEnough() const {
    return proof.suspicions.size() >= kMaxSuspicions || !proof.obstacle.empty();
  }

  void suspect(Fault fault) { proof.suspicions.push_back({std::move(fault)}); }

  ArrayRef<Term> getPreconditions() {
    if (preconditions)
      return *preconditions;
    SetVector<Term> all;
    for (Term promise : before.preconditions)
      if (Term holds = classes.get(promise);
          !holds->isConstant() && all.size() < kMaxPreconditions)
        all.insert(holds);
    SmallVector<Term> together(all.getArrayRef());
    llvm::append_range(together, bounds);
    z3::check_result canHold =
        all.empty()
            ? z3::sat
            : solve(solver, "preconditions", together, {}, kShare).result;
    if (canHold == z3::unsat)
      proof.notes.emplace_back(
          "the sizes and ranges of the input cannot all hold, "
          "so the proof goes without them");
    if (canHold != z3::sat)
      all.clear();
    return preconditions.emplace(all.getArrayRef());
  }

  /// Suspects `fault` unless `formulas` cannot all be true.
  void ruleOut(SmallVector<Term> formulas, function_ref<Fault()> makeFault) {
    if (hasEnough() || llvm::any_of(formulas, std::mem_fn(&TermNode::isFalse)))
      return;
    Fault fault = makeFault();
    llvm::append_range(formulas, bounds);
    if (!before.preconditions.empty() &&
        solve(solver, fault.kind, formulas, {}, kShare).result == z3::unsat)
      return;
    llvm::append_range(formulas, getPreconditions());
    auto wanted = llvm::to_vector(llvm::make_second_range(before.inputs));
    QueryResult answer = solve(solver, fault.kind, formulas, wanted,
                               proof.suspicions.empty() ? 1 : kShare);
    if (answer.result == z3::unknown)
      proof.obstacle = "the solver ran out of time on whether " + fault.message;
    if (answer.result != z3::sat)
      return;
    suspect(std::move(fault));
    for (const auto &[name, input] : before.inputs)
      if (auto value = answer.values.find(input); value != answer.values.end())
        proof.suspicions.back().inputs.emplace_back(name, value->second);
  }

  static Fault makeFault(const Duty &duty) {
    Fault fault{duty.kind.str(), duty.message, duty.steps};
    if (fault.steps.empty())
      for (Operation *op : duty.ops)
        if (op)
          fault.steps.push_back(makeStep(op));
    return fault;
  }

  void noteInputFault(const Duty &duty, Term fails) {
    if (!duty.isFaultOfInput || inputNotes >= kMaxNotes || fails->isFalse())
      return;
    ++inputNotes;
    if (!fails->isTrue() &&
        solve(solver, "input", fails, {}, kShare).result != z3::sat)
      return;
    std::string note = "in the input, " + duty.message;
    for (const FaultStep &step : makeFault(duty).steps)
      note += "; " + step.text + " at " + toString(step.location);
    if (duty.kind == "value")
      note += "; the proof does not assume otherwise";
    proof.notes.push_back(note);
  }

  void checkDuties() {
    using Key = std::pair<Term, StringRef>;
    DenseMap<Key, SmallVector<std::pair<Term, Term>, 1>> excuses;
    for (const Duty &duty : before.duties) {
      Term path = classes.get(duty.path), holds = classes.get(duty.holds);
      excuses[{classes.get(duty.site), duty.name}].emplace_back(path, holds);
      if (duty.isFaultOfInput)
        noteInputFault(duty, terms.negate(terms.implies(path, holds)));
    }
    DenseSet<std::pair<Term, Term>> settled;
    for (const Duty &duty : after.duties) {
      Term path = classes.get(duty.path), holds = classes.get(duty.holds);
      Term site = classes.get(duty.site), met = terms.implies(path, holds);
      if (met->isTrue())
        continue;
      const auto &same = excuses[{site, duty.name}];
      if (llvm::any_of(same, [&](std::pair<Term, Term> excuse) {
            return (excuse.second == holds || excuse.second->isFalse()) &&
                   terms.implies(path, excuse.first)->isTrue();
          }))
        continue;
      Term inputMeetsIt = terms.truth(true);
      for (auto [inputPath, inputHolds] : same)
        inputMeetsIt =
            terms.both(inputMeetsIt, terms.implies(inputPath, inputHolds));
      if (settled.insert({met, inputMeetsIt}).second)
        ruleOut({terms.negate(met), inputMeetsIt},
                [&] { return makeFault(duty); });
    }
  }

  void checkObservables() {
    for (auto [wanted, actual] :
         llvm::zip_equal(before.observables, after.observables)) {
      if (wanted.kind == "value" && !proof.valueObstacle.empty())
        continue;
      Term same =
          terms.equal(classes.get(wanted.value), classes.get(actual.value));
      ruleOut({terms.negate(same)}, [&] {
        return Fault{wanted.kind.str(),
                     wanted.name + " can differ",
                     {makeStep(wanted.op), makeStep(actual.op)}};
      });
    }
  }

  /// A loop that may not end must be one that the input runs too.
  void checkLoopsEnd() {
    DenseMap<Term, SmallVector<Term, 1>> paths;
    for (const OpenLoop &loop : before.openLoops)
      paths[classes.get(loop.condition)].push_back(classes.get(loop.path));
    for (const OpenLoop &loop : after.openLoops) {
      Term condition = classes.get(loop.condition),
           inputRunsIt = terms.truth(false);
      for (Term path : paths[condition])
        inputRunsIt = terms.either(inputRunsIt, path);
      Term isNew =
          terms.negate(terms.implies(classes.get(loop.path), inputRunsIt));
      if (!condition->isFalse())
        ruleOut({isNew}, [&] {
          return Fault{"effect", "a loop may not end", {makeStep(loop.op)}};
        });
    }
  }

  Terms &terms;
  const Summary &before, &after;
  const Induction &classes;
  Solver &solver;
  Proof &proof;
  SmallVector<Term> bounds;
  std::optional<SmallVector<Term>> preconditions;
  size_t inputNotes = 0;
};
} // namespace

/// Executes `function` until all that was assumed of its loops holds.
static FailureOr<Summary> summarise(FunctionOpInterface function, Terms &terms,
                                    Setting &setting, const Solver &clock,
                                    std::optional<unsigned> unroll,
                                    Proof &proof) {
  constexpr unsigned kMaxAttempts = 64;
  Lessons lessons;
  for (unsigned attempt = 0; attempt < kMaxAttempts; ++attempt) {
    size_t firstTerm = terms.getAll().size();
    Executor executor(terms, setting, lessons, clock, unroll);
    if (failed(executor.run(function)) && !executor.mustRetry) {
      proof.obstacle =
          describeAt(executor.obstacleOp) + ": " + executor.obstacle;
      return failure();
    }
    if (!executor.mustRetry)
      return std::move(executor.summary);
    terms.abandonOpenTerms(firstTerm);
  }
  proof.obstacle = "no invariant was found for its loops";
  return failure();
}

Proof prove(FunctionOpInterface before, FunctionOpInterface after,
            Bodies &bodies, Solver &solver, Method method, unsigned trips) {
  std::optional<unsigned> unroll;
  if (method == Method::Unrolled)
    unroll = trips;
  Proof proof;
  Setting setting(bodies, before, after);
  if (setting.changedGlobal) {
    proof.obstacle =
        "the two programs differ on the global @" + setting.changedGlobal.str();
    return proof;
  }
  Terms terms;
  FailureOr<Summary> input =
      summarise(before, terms, setting, solver, unroll, proof);
  if (failed(input))
    return proof;
  terms.side = kAfter;
  FailureOr<Summary> output =
      summarise(after, terms, setting, solver, unroll, proof);
  if (failed(output))
    return proof;
  proof.hasLoops = input->hasLoops || output->hasLoops;
  if (Operation *op = input->staleRead)
    proof.valueObstacle =
        describeAt(op) +
        " reads overwritten bytes through the value from before the write";

  Induction classes(terms, *input, *output,
                    method == Method::BySolver ? &solver : nullptr);
  if (failed(classes.run(solver)))
    proof.obstacle = "time ran out during induction";
  else
    Comparison(terms, *input, *output, classes, solver, proof).run();
  return proof;
}

} // namespace weir::prover
