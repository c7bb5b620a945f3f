// Finds the carried values, of either program, that are equal in every trip.
//
// It starts from the boldest guess, that none of them ever changes. Those that
// do change are next guessed equal wherever they start equal. Each round
// rebuilds all terms under the guess, and splits a class whose members' next
// values differ. When nothing splits, the guess holds in the first trip and
// each trip keeps it, so it holds in all.
//
// Loops need no pairing. A carried value is a sequence over the trips at its
// depth, whichever loop it is in, and an Exit term reads it at the first trip
// where a condition fails.

#ifndef WEIR_REFINEMENT_INDUCTION_H
#define WEIR_REFINEMENT_INDUCTION_H

#include "Solver/Solver.h"
#include "Symbolic/Summary.h"

namespace weir::prover {

/// `term`, with what `change` gives for each class and exit in it. Null if that
/// is null, or if `term` is large.
Term replaceLoopValues(Terms &terms, Term term,
                       function_ref<Term(Term)> change);

/// `term` in the first trip of the loops at depth `level`. It may be null too.
Term getAtFirstTrip(Terms &terms, Term term, unsigned level);

class Induction {
public:
  /// With `usesSolver`, Z3 may find terms equal that differ in form. It may
  /// take `promises` for granted.
  Induction(Terms &terms, ArrayRef<const Summary *> summaries, Solver &solver,
            bool usesSolver, ArrayRef<Term> promises = {})
      : terms(terms), summaries(summaries), solver(solver),
        usesSolver(usesSolver), promises(promises) {}

  /// Settles all terms so far. It may run again, once there are more. Fails if
  /// time runs out first.
  LogicalResult run();

  /// `term` with each carried value replaced by its class.
  Term get(Term term) const { return term->isOpen ? rebuilt[term->id] : term; }
  /// The value of a class in the next trip. Null if it is that of an order.
  Term getNext(Term one) const { return nextValues.lookup(one); }
  /// Also for terms that were made since the last run, which have no class yet.
  bool areEqual(Term a, Term b) const {
    auto hasClass = [&](Term term) {
      return !term->isOpen || term->id < rebuilt.size();
    };
    return a == b || (hasClass(a) && hasClass(b) && get(a) == get(b));
  }

private:
  enum class Role : uint8_t { Initial, Next, Result, Condition };

  Term findClosedForm(Term exit);
  void rebuild(size_t first);
  bool split();
  Term unify(Term term, uint8_t side, Role role);
  bool follows(Term premise, Term conclusion);
  Term findEquivalent(Term condition, SmallVectorImpl<Term> &known);
  Term rebuildCarried(const Recurrence &one);

  Terms &terms;
  SmallVector<const Summary *> summaries;
  Solver &solver;
  bool usesSolver;
  SmallVector<Term> promises;
  std::vector<Term> open, rebuilt;
  DenseMap<Term, Recurrence> recurrences;
  /// By Carried term. Zero, the default, stands for "never changes".
  DenseMap<Term, unsigned> colours;
  unsigned colourCount = 1;
  /// By class, as the last round has found them.
  DenseMap<Term, Term> nextValues;
  /// The orders that a trip may lose. Any other holds if it did at the start.
  DenseSet<Term> fragileOrders;
  /// The first program's terms in each role, which the second's are tried on.
  DenseMap<unsigned, SetVector<Term>> anchors;
  DenseMap<std::pair<Term, Term>, bool> provedEqual;
};

} // namespace weir::prover

#endif // WEIR_REFINEMENT_INDUCTION_H
