// What BEFORE requires of its integers, kept as a range and a divisor for each
// term. Passes fold on such knowledge: they drop the alignment of a multiple,
// or the sign of an extent. Both programs' terms are folded in the same way, so
// that they meet again, where Z3 would have to multiply bit-vectors.

#ifndef WEIR_SYMBOLIC_INTERVALS_H
#define WEIR_SYMBOLIC_INTERVALS_H

#include "Symbolic/Term.h"

namespace weir::prover {

/// Of the unsigned value of a term.
struct Interval {
  uint64_t min = 0, max = ~uint64_t{0};
  /// Zero for a term that is always zero.
  uint64_t divisor = 1;
  /// Of a product: whether it is the same as with no limit on the width.
  bool isExact = false;

  bool operator==(const Interval &) const = default;
};

class Intervals {
public:
  explicit Intervals(Terms &terms) : terms(terms) {}

  /// All other members speak of the runs in which `reach` holds.
  void setReach(Term reach);

  /// BEFORE requires `holds`.
  void learn(Term holds);
  /// BEFORE has `size` as a size. If that is a sum of products of numbers that
  /// are not negative, it is taken not to wrap.
  void learnSize(Term size);

  Interval get(Term term);
  /// A term with the value of `term`.
  Term simplify(Term term);
  /// Whether any term has been made simpler.
  bool hasSimplified = false;

  /// Whether what has been learnt since would change a result of `simplify`.
  /// Each result is looked at only once.
  bool haveAnswersChanged();

  /// For taking back what a run has learnt under a wrong guess.
  size_t countFacts() const { return learnt.size(); }
  void forgetFacts(size_t first);

private:
  /// Beyond this height, a term is not looked into, so each answer is cheap.
  static constexpr unsigned kMaxHeight = 100;

  void add(Term term, Interval interval);
  bool isReached(Term guard);
  void forgetAnswers();

  Interval derive(Term term);
  Interval deriveSum(Term term);
  Interval deriveProduct(Term term);
  Interval deriveChoice(Term term);
  bool isNonNegative(Term term) {
    return get(term).max <= llvm::maxUIntN(term->width) / 2;
  }

  // IntervalRules.cpp
  Term rewrite(Term term);
  /// Gives null if no rule fits the outermost operation.
  Term applyRule(Term term);
  Term decideComparison(Term term);
  Term simplifyChoice(Term term);
  Term divideExactly(Term term, uint64_t divisor);
  /// Whether `a + gap <= b`, with no limit on the width.
  bool isBelow(Term a, Term b, uint64_t gap);
  bool fits(Term a, Term b, uint64_t limit);

  Terms &terms;
  Term reach = terms.truth(true);
  /// By term: where it is known to lie in which interval.
  DenseMap<Term, SmallVector<std::pair<Term, Interval>, 1>> facts;
  std::vector<Term> learnt;
  bool hasGuardedFacts = false;

  /// What `reach` plainly implies. Up to date if `expanded` is `reach`.
  DenseSet<Term> implied;
  Term expanded = nullptr;
  DenseMap<Term, Interval> known;
  DenseMap<Term, Term> rewritten;
  /// By reach and term.
  MapVector<std::pair<Term, Term>, Term> answers;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_INTERVALS_H
