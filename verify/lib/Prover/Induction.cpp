#include "Prover/Induction.h"
#include "Prover/Query.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

static constexpr double kTimeShare = 0.01;

Induction::Induction(Terms &terms, const Summary &before, const Summary &after,
                     Solver *solver)
    : terms(terms), before(before), after(after), solver(solver),
      rebuilt(terms.getAll().size()) {
  llvm::copy_if(terms.getAll(), std::back_inserter(open),
                [](Term term) { return term->isOpen; });
  for (const Recurrence &one :
       llvm::concat<const Recurrence>(before.recurrences, after.recurrences))
    if (one.hasTrips)
      counted[one.carried] = &one;
  constexpr size_t kMaxPromises = 100;
  for (Term promise : before.preconditions)
    if (solver && !promise->isOpen && promises.size() < kMaxPromises)
      promises.push_back(promise);
  if (!promises.empty() &&
      solve(*solver, "preconditions", promises, {}, kTimeShare).result !=
          z3::sat)
    promises.clear();
}

/// `term`, or a term of the first program that Z3 proves equal to it.
Term Induction::unify(Term term, uint8_t side, Role role) {
  constexpr size_t kMaxCandidates = 24;

  if (!solver)
    return term;
  SetVector<Term> &known =
      anchors[static_cast<unsigned>(role) << 8 | term->width];
  if (side == kBefore)
    known.insert(term);
  if (side == kBefore || term->sides == kBothSides)
    return term;
  size_t tried = 0;
  for (Term candidate : known) {
    if ((candidate->sides == kBothSides && !candidate->args.empty()) ||
        ++tried > kMaxCandidates)
      continue;
    auto [entry, isNew] = provedEqual.try_emplace({term, candidate}, false);
    if (isNew) {
      llvm::SaveAndRestore<uint8_t> neither(terms.side, 0);
      SmallVector<Term> formulas = promises;
      formulas.insert(formulas.begin(),
                      terms.negate(terms.equal(term, candidate)));
      entry->second =
          solve(*solver, "induction", formulas, {}, kTimeShare).result ==
          z3::unsat;
    }
    if (entry->second)
      return candidate;
  }
  return term;
}

/// If each trip yields the same, a loop's result is that or its initial value.
Term Induction::findClosedForm(Term exit) {
  const Recurrence *one =
      exit->kind == Kind::Exit ? counted.lookup(exit->args[0]) : nullptr;
  if (!one || get(one->next)->level >= exit->payload)
    return nullptr;
  return terms.ite(get(one->hasTrips), get(one->next),
                   get(one->carried->args[0]));
}

void Induction::rebuild() {
  anchors.clear();
  SmallVector<Term> args;
  for (Term term : open) {
    terms.side = term->sides;
    args.clear();
    for (Term arg : term->args)
      args.push_back(get(arg));
    Term &result = rebuilt[term->id];
    if (term->kind == Kind::Choice) {
      result = terms.truth(!droppedWrites.contains(term));
    } else if (Term closed = findClosedForm(term)) {
      result = closed;
    } else if (term->kind != Kind::Carried) {
      if (term->kind == Kind::Exit && args[0]->level >= term->payload)
        args = {unify(args[0], term->sides, Role::Result),
                unify(args[1], term->sides, Role::Condition)};
      result = terms.make(term->kind, term->width, args, term->payload);
    } else if (uint64_t colour = colours.lookup(term)) {
      result = terms.makeVariable(Kind::Class, term->width,
                                  unify(args[0], term->sides, Role::Initial),
                                  colour << 32 | term->level, term->level);
    } else {
      result = args[0];
    }
  }
  terms.side = 0;
}

bool Induction::split() {
  bool changed = false;
  DenseMap<Term, Term> firstNext;
  DenseMap<std::pair<Term, Term>, unsigned> newColours;
  for (const Summary *summary : {&before, &after})
    for (auto [carried, next, hasTrips] : summary->recurrences) {
      Term now = get(carried);
      unsigned &colour = colours[carried];
      if (colour == 0) {
        colour = get(next) != now;
        changed |= colour != 0;
        continue;
      }
      next = unify(get(next), carried->sides, Role::Next);
      if (firstNext.try_emplace(now, next).first->second == next)
        continue;
      auto [entry, isNew] =
          newColours.try_emplace({now, next}, colourCount + 1);
      colourCount += isNew;
      colour = entry->second;
      changed = true;
    }
  return changed;
}

bool Induction::dropMissingWrites() {
  if (before.optionalWrites.empty())
    return false;
  DenseMap<Term, int> surplus;
  for (const WorkRecord &work : before.work)
    surplus[get(work.fingerprint)] += work.writes;
  for (const WorkRecord &work : after.work)
    surplus[get(work.fingerprint)] -= work.writes;
  DenseSet<Term> decided;
  for (const OptionalWrite &write : llvm::reverse(before.optionalWrites))
    if (surplus[get(write.fingerprint)]-- > 0 ||
        decided.contains(write.fingerprint)) {
      decided.insert(write.fingerprint);
      droppedWrites.insert(write.isKept);
    }
  keepSeenWrites();
  return !droppedWrites.empty();
}

/// Leaving a write out may change final contents, and nothing that is read.
void Induction::keepSeenWrites() {
  std::vector<Term> pending = before.reads;
  DenseMap<Term, Term> leadsTo;
  for (const Recurrence &one : before.recurrences)
    leadsTo[one.carried] = one.next;
  for (const OptionalWrite &write : before.optionalWrites) {
    leadsTo[write.isKept] = write.source;
    if (!droppedWrites.contains(write.isKept))
      pending.push_back(write.source);
  }
  DenseSet<Term> seen;
  while (!pending.empty()) {
    Term term = pending.back();
    pending.pop_back();
    if (!term->isOpen || !seen.insert(term).second)
      continue;
    droppedWrites.erase(term);
    llvm::append_range(pending, term->args);
    if (Term next = leadsTo.lookup(term))
      pending.push_back(next);
  }
}

LogicalResult Induction::run(const Solver &clock) {
  // Writes are dropped once, since what they would have written changes then.
  for (bool mayDrop : {true, false}) {
    colours.clear();
    do {
      if (clock.isOutOfTime())
        return failure();
      rebuild();
    } while (split());
    if (!mayDrop || !dropMissingWrites())
      break;
  }
  return success();
}

} // namespace weir::prover
