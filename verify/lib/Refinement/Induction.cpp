#include "Refinement/Induction.h"
#include "Solver/Query.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

static constexpr double kTimeShare = 0.01;

Term replaceLoopValues(Terms &terms, Term term,
                       function_ref<Term(Term)> change) {
  constexpr size_t kMaxTerms = 200;
  DenseMap<Term, Term> done;
  size_t visits = 0;
  auto visit = [&](auto &self, Term one) -> Term {
    if (one->kind >= Kind::Carried)
      return change(one);
    // What is left as it is must not differ from trip to trip.
    if (one->kind <= Kind::Call || one->kind == Kind::Load)
      return one->level ? nullptr : one;
    if (Term known = done.lookup(one))
      return known;
    SmallVector<Term> args;
    for (Term arg : one->args)
      if (++visits > kMaxTerms || !args.emplace_back(self(self, arg)))
        return nullptr;
    return done[one] =
               llvm::equal(args, one->args)
                   ? one
                   : terms.make(one->kind, one->width, args, one->payload);
  };
  return visit(visit, term);
}

Term getAtFirstTrip(Terms &terms, Term term, unsigned level) {
  return replaceLoopValues(terms, term, [&](Term leaf) {
    return leaf->level < level                                 ? leaf
           : leaf->kind == Kind::Class && leaf->level == level ? leaf->args[0]
                                                               : nullptr;
  });
}

/// `term`, or a term of the first program that Z3 proves equal to it.
Term Induction::unify(Term term, uint8_t side, Role role) {
  constexpr size_t kMaxCandidates = 24;

  if (!usesSolver)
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
          solve(solver, "induction", formulas, {}, kTimeShare).result ==
          z3::unsat;
    }
    if (entry->second)
      return candidate;
  }
  return term;
}

/// An order that holds in each of several cases is not true by its form.
bool Induction::follows(Term premise, Term conclusion) {
  llvm::SaveAndRestore<uint8_t> neither(terms.side, 0);
  Term claim = terms.implies(premise, conclusion);
  if (claim->isConstant() || conclusion->isFalse())
    return claim->isTrue();
  auto [entry, isNew] = provedEqual.try_emplace({claim, nullptr}, false);
  if (isNew)
    entry->second = isTautology(terms, claim);
  return entry->second;
}

/// One of `known` that has the truth table of `condition`, which joins them if
/// none has.
Term Induction::findEquivalent(Term condition, SmallVectorImpl<Term> &known) {
  constexpr size_t kMaxKnown = 16;
  for (Term other : known)
    if (other == condition ||
        (follows(other, condition) && follows(condition, other)))
      return other;
  if (known.size() < kMaxKnown)
    known.push_back(condition);
  return condition;
}

Term Induction::rebuildCarried(const Recurrence &one) {
  Term carried = one.carried, initial = get(carried->args[0]);
  if (one.tripPath && follows(get(one.outerPath), initial))
    initial = terms.truth(true);
  uint64_t colour = colours.lookup(carried);
  if (!colour)
    return initial;
  Term now = terms.makeVariable(Kind::Class,
                                unify(initial, carried->sides, Role::Initial),
                                colour << 32 | carried->level, carried->level);
  return one.tripPath && !fragileOrders.contains(carried)
             ? terms.either(initial, now)
             : now;
}

/// If each trip yields the same, a loop's result is that or its initial value.
Term Induction::findClosedForm(Term exit) {
  if (exit->kind != Kind::Exit)
    return nullptr;
  // The bytes of a view are a window on what is carried.
  Term value = exit->args[0],
       length = value->kind == Kind::Window ? get(value->args[1]) : nullptr;
  if (length && length->level >= exit->payload)
    return nullptr;
  auto entry = recurrences.find(length ? value->args[0] : value);
  if (entry == recurrences.end())
    return nullptr;
  const Recurrence &one = entry->second;
  if (one.carried->level != exit->payload || one.next->id > exit->id ||
      get(one.next)->level >= exit->payload)
    return nullptr;
  Term hasTrips =
      one.hasTrips ? get(one.hasTrips)
                   : getAtFirstTrip(terms, get(exit->args[1]), exit->payload);
  if (!hasTrips)
    return nullptr;
  Term result = terms.ite(hasTrips, get(one.next), get(one.carried->args[0]));
  return length ? terms.window(result, length) : result;
}

void Induction::rebuild(size_t first) {
  if (first == 0) {
    anchors.clear();
    terms.forgetCalls(/*onlyRebuilt=*/true);
  }
  llvm::SaveAndRestore isRebuilding(terms.isRebuilding, true);
  SmallVector<Term> args;
  for (Term term : llvm::drop_begin(open, first)) {
    terms.side = term->sides;
    args.clear();
    for (Term arg : term->args)
      args.push_back(get(arg));
    Term &result = rebuilt[term->id];
    if (Term closed = findClosedForm(term)) {
      result = closed;
    } else if (term->kind != Kind::Carried) {
      if (term->kind == Kind::Exit && args[0]->level >= term->payload)
        args = {unify(args[0], term->sides, Role::Result),
                unify(args[1], term->sides, Role::Condition)};
      result = terms.make(term->kind, term->width, args, term->payload);

    } else {
      result = rebuildCarried(recurrences.at(term));
    }
  }
  terms.side = 0;
}

bool Induction::split() {
  bool changed = false;
  DenseMap<Term, Term> firstNext;
  nextValues.clear();
  DenseMap<Term, SmallVector<Term, 2>> nextOrders;
  DenseMap<std::pair<Term, Term>, unsigned> newColours;
  for (const Summary *summary : summaries)
    for (const Recurrence &one : summary->recurrences) {
      Term now = get(one.carried), next = get(one.next);
      unsigned &colour = colours[one.carried];
      Term initial = get(one.carried->args[0]);
      if (one.tripPath && !fragileOrders.contains(one.carried) &&
          !follows(
              terms.both(get(one.tripPath), follows(get(one.outerPath), initial)
                                                ? terms.truth(true)
                                                : initial),
              next)) {
        fragileOrders.insert(one.carried);
        changed = true;
      }
      if (colour == 0) {
        bool isKept = one.tripPath && now->isTrue() &&
                      !fragileOrders.contains(one.carried);
        colour = now != next && !isKept;
        changed |= colour != 0;
        continue;
      }
      if (!one.tripPath)
        nextValues[now] = next = unify(next, one.carried->sides, Role::Next);
      else if (usesSolver)
        next = findEquivalent(next, nextOrders[now]);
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

LogicalResult Induction::run() {
  size_t first = open.size(), known = recurrences.size();
  llvm::copy_if(terms.getAll().drop_front(rebuilt.size()),
                std::back_inserter(open),
                [](Term term) { return term->isOpen; });
  rebuilt.resize(terms.getAll().size());
  for (const Summary *summary : summaries)
    for (const Recurrence &one : summary->recurrences)
      recurrences.try_emplace(one.carried, one);
  rebuild(first);
  while (known != recurrences.size() && split()) {
    if (solver.isOutOfTime())
      return failure();
    rebuild(0);
  }
  return success();
}

} // namespace weir::prover
