// What BEFORE requires of its inputs, each from the point where it reaches it.

#ifndef WEIR_REFINEMENT_FACTS_H
#define WEIR_REFINEMENT_FACTS_H

#include "Solver/Query.h"
#include "Symbolic/Summary.h"

namespace weir::prover {

class Facts {
public:
  /// `settle` gives each term the form in which it is asked about. Null leaves
  /// one out.
  Facts(Terms &terms, Solver &solver, const Summary &before,
        function_ref<Term(Term)> settle);

  /// Whether BEFORE requires just this, wherever `reach` holds.
  bool repeats(Term reach, Term holds) const;

  /// The facts that bear on `formulas`. None, if they contradict each other:
  /// nothing is proved from the claim that no input is valid.
  SmallVector<Term> select(ArrayRef<Term> formulas);
  bool areContradictory() const { return hasContradiction; }

private:
  void findLeaves(ArrayRef<Term> roots, SetVector<Term> &leaves) const;

  Terms &terms;
  Solver &solver;
  DenseMap<Term, SmallVector<Term, 1>> reaches;
  SetVector<Term> all;
  DenseMap<Term, SmallVector<Term, 2>> byLeaf;
  size_t indexed = 0;
  std::map<SmallVector<Term>, bool> canHold;
  bool hasContradiction = false;
};

} // namespace weir::prover

#endif // WEIR_REFINEMENT_FACTS_H
