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

#ifndef WEIR_PROVER_INDUCTION_H
#define WEIR_PROVER_INDUCTION_H

#include "Prover/Summary.h"
#include "Solver/Solver.h"

namespace weir::prover {

class Induction {
public:
  /// With `solver`, Z3 may find terms equal that differ in form.
  Induction(Terms &terms, const Summary &before, const Summary &after,
            Solver *solver);

  /// Fails if `clock` runs out first.
  LogicalResult run(const Solver &clock);

  /// `term` with each carried value replaced by its class.
  Term get(Term term) const { return term->isOpen ? rebuilt[term->id] : term; }

private:
  enum class Role : uint8_t { Initial, Next, Result, Condition };

  Term findClosedForm(Term exit);
  void rebuild();
  bool split();
  bool dropMissingWrites();
  void keepSeenWrites();
  Term unify(Term term, uint8_t side, Role role);

  Terms &terms;
  const Summary &before, &after;
  Solver *solver;
  /// The input's preconditions that no loop has a part in, if they can hold.
  SmallVector<Term> promises;
  std::vector<Term> open, rebuilt;
  /// By Carried term: those of the loops that know whether they have a trip.
  DenseMap<Term, const Recurrence *> counted;
  /// By Carried term. Zero, the default, stands for "never changes".
  DenseMap<Term, unsigned> colours;
  unsigned colourCount = 1;
  DenseSet<Term> droppedWrites;
  /// The first program's terms in each role, which the second's are tried on.
  DenseMap<unsigned, SetVector<Term>> anchors;
  DenseMap<std::pair<Term, Term>, bool> provedEqual;
};

} // namespace weir::prover

#endif // WEIR_PROVER_INDUCTION_H
