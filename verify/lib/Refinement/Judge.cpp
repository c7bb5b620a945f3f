#include "Refinement/Judge.h"
#include "Refinement/Invariants.h"
#include "Structure/Structure.h"
#include "Support/Location.h"

namespace weir::prover {

/// Of the time that is left, for a query that the verdict can do without.
static constexpr double kSmallShare = 0.02;

std::string describeFault(const Fault &fault) {
  std::string text = fault.message;
  for (const FaultStep &step : fault.steps)
    text += "; " + step.text + " at " + formatLocation(step.location);
  return text;
}

static Fault makeFault(const Obligation &obligation) {
  const ClaimInfo &info = getInfo(obligation.claim);
  Fault fault{info.kind.str(), info.failure.str()};
  if (!obligation.subject.empty())
    fault.message += ": " + obligation.subject;
  for (Operation *op : obligation.ops)
    if (op)
      fault.steps.push_back(makeStep(op));
  return fault;
}

Judge::Judge(Terms &terms, Solver &solver, const Induction &classes,
             const Summary &before, bool isThorough, Proof &proof)
    : terms(terms), solver(solver), classes(classes), before(before),
      isThorough(isThorough), proof(proof),
      facts(terms, solver, before,
            [&](Term term) { return classes.get(term); }) {
  for (const Obligation &one : before.obligations) {
    Term holds = classes.get(one.holds);
    if ((getInfo(one.claim).role == ClaimInfo::Safety || holds->isFalse()) &&
        !terms.implies(classes.get(one.reach), holds)->isTrue())
      doubts[{static_cast<unsigned>(one.claim),
              one.site ? classes.get(one.site) : nullptr}]
          .push_back(&one);
  }
}

void Judge::assumeBounds(ArrayRef<Term> given) {

  Term all = terms.truth(true);
  for (Term bound : given)
    if (!bound->isTrue()) {
      bounds.push_back(bound);
      all = terms.both(all, bound);
    }
  if (bounds.empty())
    return;
  if (solve(solver, "bounds", bounds).result != z3::sat)
    proof.obstacle = "no run ends within the unrolling";
  proof.isBounded =
      solve(solver, "bounds", terms.negate(all), {}, kSmallShare).result !=
      z3::unsat;
}

std::optional<Suspicion> Judge::search(const Obligation &obligation,
                                       Term fails) {
  if (ruledOut.contains(fails) || isTautology(terms, terms.negate(fails)))
    return std::nullopt;
  SmallVector<Term> formulas = {fails};
  llvm::append_range(formulas, bounds);
  llvm::append_range(formulas, facts.select(fails));
  auto wanted = llvm::to_vector(llvm::make_second_range(before.inputs));
  StringRef topic = getInfo(obligation.claim).kind;
  double share = isThorough && proof.suspicions.empty() ? 0.25 : kSmallShare;
  QueryResult answer = isRuledOutLinearly(solver, topic, formulas, share,
                                          /*onlyIfNonlinear=*/true)
                           ? QueryResult{z3::unsat, DenseMap<Term, uint64_t>()}
                           : solve(solver, topic, formulas, wanted, share);
  if (answer.result == z3::unsat) {
    ruledOut.insert(fails);
    return std::nullopt;
  }
  Suspicion suspicion{obligation.claim, makeFault(obligation)};
  suspicion.hasTimedOut = answer.result == z3::unknown;
  for (const auto &[name, input] : before.inputs)
    if (auto value = answer.values.find(input); value != answer.values.end())
      suspicion.inputs.emplace_back(name, value->second);
  return suspicion;
}

bool Judge::hasTwin(Term fingerprint) {
  if (fingerprint && !twins) {
    twins.emplace();
    DenseMap<std::pair<Term, unsigned>, unsigned> cells;
    for (const Touch &touch : before.touches)
      if (Term key =
              touch.fingerprint ? classes.get(touch.fingerprint) : nullptr;
          cells.try_emplace({key, touch.writes}, touch.cell).first->second !=
          touch.cell)
        twins->insert(key);
  }
  return fingerprint && twins->contains(classes.get(fingerprint));
}

/// Whether BEFORE fails in the same place, wherever AFTER does.
bool Judge::isExcused(const Obligation &obligation, Term reach, Term holds) {
  const auto *same =
      doubts.find({static_cast<unsigned>(obligation.claim),
                   obligation.site ? classes.get(obligation.site) : nullptr});
  // A site does not tell apart two buffers that are treated alike.
  if (same == doubts.end() ||
      llvm::all_of(obligation.accesses, [&](Term one) { return hasTwin(one); }))
    return false;
  for (const Obligation *old : same->second) {
    Term oldReach = classes.get(old->reach), oldHolds = classes.get(old->holds);
    if ((oldHolds != holds && !oldHolds->isFalse()) ||
        !terms.implies(reach, oldReach)->isTrue())
      continue;
    auto [excused, isNew] = excuses.try_emplace(old, &obligation);
    if (excused->second->ops != obligation.ops)
      continue;
    if (isNew)
      if (auto fault =
              search(*old, terms.negate(terms.implies(oldReach, oldHolds))))
        proof.inputFaults.push_back(std::move(*fault));
    return true;
  }
  return false;
}

bool Judge::discharge(const Obligation &obligation) {
  Term reach = classes.get(obligation.reach),
       holds = classes.get(obligation.holds);
  Term met = terms.implies(reach, holds);
  if (obligation.isGiven || met->isTrue() || facts.repeats(reach, holds) ||
      isExcused(obligation, reach, holds))
    return true;
  if (intervals) {
    intervals->setReach(reach);
    if (intervals->simplify(holds)->isTrue())
      return true;
  }
  std::optional<Suspicion> suspicion = search(obligation, terms.negate(met));
  if (suspicion && isThorough && !suspicion->hasTimedOut &&
      isInvariant(terms, classes, reach, holds,
                  [&](Term fails) { return !search(obligation, fails); }))
    return true;
  if (suspicion)
    proof.suspicions.push_back(std::move(*suspicion));
  return !suspicion;
}

bool Judge::discharge(ArrayRef<Obligation> obligations) {
  // A few leads help the simulator. A thorough run comes after it has tried.
  size_t enough = isThorough ? 1 : 4;
  bool allHold = true;
  for (const Obligation &obligation : obligations)
    allHold &= proof.suspicions.size() < enough && !proof.hasTimedOut() &&
               discharge(obligation);
  return allHold;
}

void Judge::noteInputFaults() {
  constexpr size_t kMaxNotes = 3;
  size_t tried = 0;
  for (const auto &[key, group] : doubts)
    for (const Obligation *one : group) {
      Term met =
          terms.implies(classes.get(one->reach), classes.get(one->holds));
      if (tried == kMaxNotes || isTautology(terms, met))
        continue;
      ++tried;
      SmallVector<Term> formulas = facts.select(met);
      formulas.push_back(terms.negate(met));
      if (!met->isFalse() &&
          solve(solver, "input", formulas, {}, kSmallShare).result != z3::sat)
        continue;
      proof.notes.push_back("in the input, " + describeFault(makeFault(*one)));
      proof.input = InputState::Faulty;
    }
  if (!facts.areContradictory())
    return;
  proof.input = InputState::Faulty;
  proof.notes.emplace_back(
      "in the input, the sizes and ranges cannot all hold, "
      "so the proof goes without them");
}

} // namespace weir::prover
