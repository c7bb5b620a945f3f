#include "Refinement/Relation.h"

namespace weir::prover {

/// `bytes`, with those that are still `initial` taken as unwritten.
static Term forgetInitial(Terms &terms, Term bytes, Term initial,
                          unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 16;
  if (bytes == initial ||
      (bytes->kind == Kind::Disturbed && bytes->args[0] == initial))
    return terms.unwritten();
  ArrayRef<Term> args = bytes->args;
  auto forget = [&](Term part) {
    return forgetInitial(terms, part, initial, depth + 1);
  };
  if (depth < kMaxDepth && bytes->kind == Kind::Ite)
    return terms.ite(args[0], forget(args[1]), forget(args[2]));
  if (depth < kMaxDepth && bytes->kind == Kind::Patch)
    return terms.patch(
        forget(args[0]), {args[1], args[2]},
        args[3] == terms.shift(initial, args[1]) ? terms.unwritten() : args[3]);
  return bytes;
}

static Term compare(Relation &relation, const Observable &wanted,
                    const Observable &actual) {
  Terms &terms = relation.terms;
  Term want = relation.classes.get(wanted.value);
  Term have = relation.classes.get(actual.value);
  if (wanted.claim == Claim::NoNewOwnership)
    return terms.implies(have, want);
  if (wanted.claim == Claim::NoNewSharing) {
    Term isKnown = terms.truth(relation.afterHasValueTies);
    for (Term holder : {terms.index(0), wanted.self, want})
      isKnown =
          holder ? terms.either(isKnown, terms.equal(have, holder)) : isKnown;
    return isKnown;
  }
  if (want->kind != Kind::Window || have->kind != Kind::Window)
    return terms.equal(have, want);
  Term same = terms.make(Kind::Refines, 1, {have, want});
  if (same->isTrue() || !wanted.isBorrowed || wanted.isBorrowed->isTrue())
    return same;
  // Of storage that is given away, the caller can rely only on what is written.
  Term written = terms.window(
      forgetInitial(terms, want->args[0], wanted.initial), want->args[1]);
  return terms.ite(wanted.isBorrowed, same,
                   terms.make(Kind::Refines, 1, {have, written}));
}

/// A loop that may not end must be one that BEFORE runs too, and that ends in
/// the same ways.
static void relateLoops(Relation &relation) {
  Terms &terms = relation.terms;
  const Induction &classes = relation.classes;
  auto getKey = [&](const OpenLoop &loop) {
    return std::tuple(classes.get(loop.condition), loop.depth,
                      loop.survives ? classes.get(loop.survives) : nullptr);
  };
  DenseMap<std::tuple<Term, unsigned, Term>, Term> reaches;
  for (const OpenLoop &loop : llvm::concat<const OpenLoop>(
           relation.before.openLoops, relation.before.countedLoops)) {
    Term &reach = reaches[getKey(loop)];
    reach = reach ? terms.either(reach, loop.reach) : loop.reach;
  }
  for (const OpenLoop &loop : relation.after.openLoops)
    if (!classes.get(loop.condition)->isFalse())
      relation.add(Claim::LoopEnds, loop.reach,
                   reaches.lookup_or(getKey(loop), terms.truth(false)),
                   loop.op);
}

void relateObservables(Relation &relation) {
  Terms &terms = relation.terms;
  const Summary &before = relation.before, &after = relation.after;
  // The events say whether an assert fails. If one does, only the lent bytes
  // that a signal has announced still count.
  for (auto [wanted, actual] :
       llvm::zip_equal(before.observables, after.observables))
    relation.add(wanted.claim,
                 wanted.claim == Claim::SameEvents || wanted.outlastsFailure
                     ? terms.truth(true)
                 : wanted.initial
                     ? terms.either(before.passed, before.hasSignalled)
                     : before.passed,
                 compare(relation, wanted, actual), {before.exit, after.exit},
                 wanted.name);
  auto requireIn = [&](const Sharing &other, Claim claim, const auto &entry,
                       const Twine &subject) {
    const auto &[names, overlap] = entry;
    auto twin = other.find(names);
    relation.add(
        claim, terms.both(before.passed, overlap.shares),
        twin == other.end()
            ? terms.truth(false)
            : terms.both(twin->second.shares,
                         terms.equal(twin->second.distance, overlap.distance)),
        after.exit, subject);
  };
  for (const auto &entry : after.sharing)
    if (!relation.afterHasValueTies)
      requireIn(before.sharing, Claim::NoNewSharing, entry,
                entry.first.first + " and " + entry.first.second);
  // A write through one of two globals must still show in the other.
  for (const auto &entry : before.sharing)
    if (relation.interface.hasLentStorage && entry.first.second.front() == '@')
      requireIn(after.sharing, Claim::SameValue, entry,
                "whether " + entry.first.first + " is " + entry.first.second);
  relateLoops(relation);
}

void relateDroppedWrites(Relation &relation) {
  Terms &terms = relation.terms;
  const Summary &complete = relation.complete, &partial = relation.before;
  auto add = [&](Claim claim, Term reach, Term holds) {
    relation.add(claim, reach, holds, partial.exit,
                 "what is read after a write that is left out");
  };
  if (complete.reads.size() != partial.reads.size())
    return add(Claim::SameValue, terms.truth(true), terms.truth(false));
  for (auto [wanted, actual] : llvm::zip_equal(complete.reads, partial.reads))
    add(Claim::SameValue, wanted.second,
        terms.equal(wanted.first, actual.first));
  for (auto [wanted, actual] :
       llvm::zip_equal(complete.observables, partial.observables))
    if (wanted.claim == Claim::SameEvents)
      add(wanted.claim, terms.truth(true),
          terms.equal(wanted.value, actual.value));
}

} // namespace weir::prover
