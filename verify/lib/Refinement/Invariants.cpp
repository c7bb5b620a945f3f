#include "Refinement/Invariants.h"

namespace weir::prover {

namespace {
class InvariantProver {
public:
  InvariantProver(Terms &terms, const Induction &classes,
                  function_ref<bool(Term)> isImpossible)
      : terms(terms), classes(classes), isImpossible(isImpossible) {}

  /// What holds in every trip of a loop holds in its last.
  bool proveInLoop(Term given, Term holds) {
    Term exit = findInnerExit(holds);
    if (!exit)
      return false;
    Term inTrip = replaceLoopValues(terms, holds, [&](Term leaf) {
      bool isOfLoop = leaf->kind == Kind::Exit &&
                      leaf->payload == exit->payload &&
                      leaf->args[1] == exit->args[1];
      return isOfLoop ? leaf->args[0] : leaf;
    });
    return inTrip && prove(keepBelow(given, exit->payload), inTrip);
  }

  bool proveByTrips(Term given, Term holds) {
    // Loops that pass views round need the condition on the others too.
    constexpr unsigned kMaxRounds = 3;
    unsigned level = holds->level;
    if (!level || findInnerExit(holds))
      return false;
    given = keepBelow(given, level);

    Term known = given;
    for (unsigned round = 0; round < kMaxRounds; ++round) {
      Term first = getAtFirstTrip(terms, holds, level),
           next = replaceLoopValues(terms, holds, [&](Term leaf) {
             return leaf->level < level ? leaf : classes.getNext(leaf);
           });
      if (!first || !next || !prove(given, first))
        return false;
      known = terms.both(known, holds);
      if (follows(known, next) || proveInLoop(known, next))
        return true;
      holds = next;
    }
    return false;
  }

private:
  bool follows(Term given, Term holds) {
    constexpr unsigned kMaxQueries = 12;
    Term fails = terms.both(given, terms.negate(holds));
    return fails->isFalse() ||
           (++queries <= kMaxQueries && isImpossible(fails));
  }

  bool prove(Term given, Term holds) {
    return follows(given, holds) || proveInLoop(given, holds) ||
           proveByTrips(given, holds);
  }

  /// The parts of `given` that are the same in all trips at depth `level`.
  Term keepBelow(Term given, uint64_t level) {
    if (given->level < level)
      return given;
    return given->kind == Kind::And
               ? terms.both(keepBelow(given->args[0], level),
                            keepBelow(given->args[1], level))
               : terms.truth(true);
  }

  /// The result of a loop that is deeper than all whose trips `term` is in.
  Term findInnerExit(Term term) {
    Term found = nullptr;
    replaceLoopValues(terms, term, [&](Term leaf) {
      if (leaf->kind == Kind::Exit && leaf->payload > term->level &&
          (!found || leaf->id > found->id))
        found = leaf;
      return leaf;
    });
    return found;
  }

  Terms &terms;
  const Induction &classes;
  function_ref<bool(Term)> isImpossible;
  unsigned queries = 0;
};
} // namespace

bool isInvariant(Terms &terms, const Induction &classes, Term given, Term holds,
                 function_ref<bool(Term)> isImpossible) {
  InvariantProver prover(terms, classes, isImpossible);
  return prover.proveInLoop(given, holds) || prover.proveByTrips(given, holds);
}

} // namespace weir::prover
