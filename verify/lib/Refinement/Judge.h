// Discharges obligations: by their form, by a fact of BEFORE, or by Z3.

#ifndef WEIR_REFINEMENT_JUDGE_H
#define WEIR_REFINEMENT_JUDGE_H

#include "Refinement/Facts.h"
#include "Refinement/Induction.h"
#include "Refinement/Prover.h"
#include "Symbolic/Intervals.h"

namespace weir::prover {

class Judge {
public:
  Judge(Terms &terms, Solver &solver, const Induction &classes,
        const Summary &before, bool isThorough, Proof &proof);

  /// Takes bounds on the trips of loops as given.
  void assumeBounds(ArrayRef<Term> given);
  /// Whether all of `obligations` hold. The others become suspicions.
  bool discharge(ArrayRef<Obligation> obligations);
  /// Notes what BEFORE may do wrong by itself.
  void noteInputFaults();

  /// If set, what these decide needs no query.
  Intervals *intervals = nullptr;

private:
  bool discharge(const Obligation &obligation);
  bool hasTwin(Term fingerprint);
  bool isExcused(const Obligation &obligation, Term reach, Term holds);
  /// Nothing if `fails` cannot be true.
  std::optional<Suspicion> search(const Obligation &obligation, Term fails);

  Terms &terms;
  Solver &solver;
  const Induction &classes;
  const Summary &before;
  bool isThorough;
  Proof &proof;
  Facts facts;
  SmallVector<Term> bounds;
  DenseSet<Term> ruledOut;
  /// What BEFORE may get wrong, by claim and site.
  MapVector<std::pair<unsigned, Term>, SmallVector<const Obligation *, 1>>
      doubts;
  /// Each fault of BEFORE that is used, and the fault of AFTER that it excuses.
  DenseMap<const Obligation *, const Obligation *> excuses;
  /// The fingerprints with which BEFORE reads, or writes, several cells.
  std::optional<DenseSet<Term>> twins;
};

} // namespace weir::prover

#endif // WEIR_REFINEMENT_JUDGE_H
