// Intervals hold the value of a term, and folding on them keeps it.

#include "Symbolic/Intervals.h"
#include "Evaluation.h"

namespace weir::prover {
namespace {

/// Terms of one width, some of which Intervals has been told the truth about.
class Arithmetic {
public:
  Arithmetic(Trial &trial, unsigned width)
      : trial(trial), terms(trial.terms), width(width) {}

  void addTerm() {
    Term term = pool.size() < 3 ? trial.createInput(pickValue(), width)
                                : combine(pick(), pick());
    pool.push_back(term);
    if (trial.below(3) == 0 || term->kind == Kind::Apply)
      tellTruthAbout(term);
  }

  Trial &trial;
  Terms &terms;
  unsigned width;
  Intervals intervals{terms};
  SmallVector<Term> pool;

private:
  uint64_t pickValue() {
    uint64_t most = llvm::maxUIntN(width);
    std::array values = {trial.below(5),
                         trial.below(9) * 4,
                         trial.below(5) * 12,
                         most - trial.below(3),
                         most / 2 + trial.below(2),
                         trial.below(most),
                         uint64_t{1} << trial.below(width)};
    return values[trial.below(values.size())] & most;
  }

  Term pick() {
    return trial.below(3) ? pool[trial.below(pool.size())]
                          : terms.constant(width, pickValue());
  }

  Term combine(Term a, Term b) {
    using enum Kind;
    constexpr std::array kBinary = {Add,  Add, Mul, Mul, Mul, UDiv, SDiv, URem,
                                    SRem, And, Or,  Xor, Shl, LShr, AShr};
    constexpr std::array kTests = {Eq, Ult, Slt, FitsSigned, FitsUnsigned};
    Term test = terms.make(kTests[trial.below(kTests.size())], 1, {a, b});
    switch (trial.below(9)) {
    case 0:
      return terms.subtract(a, b);
    case 1:
      return terms.binary(Align, a, terms.constant(width, 1 << trial.below(5)));
    case 2:
      return trial.below(2) ? terms.ite(test, a, b) : terms.ite(test, b, a);
    case 3:
      return terms.ite(test, pick(), pick());
    case 4:
      return terms.resize(terms.resize(a, width / 2), width, trial.below(2));
    default:
      return terms.binary(kBinary[trial.below(kBinary.size())], a, b);
    }
  }

  void tellTruthAbout(Term term) {
    Term bound = terms.constant(width, pickValue());
    for (Term claim : {terms.less(term, bound), terms.less(bound, term),
                       terms.less(term, terms.constant(width, pickValue())),
                       terms.equal(terms.binary(Kind::URem, term, bound),
                                   terms.constant(width, 0))})
      intervals.learn(trial.evaluation.getNumber(claim) ? claim
                                                        : terms.negate(claim));
  }
};

TEST(Intervals, HoldAndKeepTheValueOfAnyTerm) {
  unsigned folded = 0;
  forEachSeed(4000, [&](Trial &trial) {
    Arithmetic sample(trial, trial.below(2) ? 8 : kIndexWidth);
    while (sample.pool.size() < 16)
      sample.addTerm();
    for (Term term : sample.pool) {
      uint64_t value = trial.evaluation.getNumber(term);
      Interval interval = sample.intervals.get(term);
      EXPECT_LE(interval.min, value);
      EXPECT_GE(interval.max, value);
      EXPECT_EQ(interval.divisor ? value % interval.divisor : value, 0U);
      Term simpler = sample.intervals.simplify(term);
      EXPECT_EQ(trial.evaluation.getNumber(simpler), value);
      folded += simpler != term;
    }
  });
  EXPECT_GT(folded, 4000U);
}

class Extents : public testing::Test {
protected:
  Term makeExtent(StringRef name) {
    Term extent = terms.apply(name, kIndexWidth);
    intervals.learn(terms.less(extent, terms.index(kSizeLimit)));
    return extent;
  }

  Terms terms;
  Intervals intervals{terms};
};

TEST_F(Extents, HaveAProductThatFitsOnceItIsASize) {
  Term rows = makeExtent("rows"), columns = makeExtent("columns");
  Term fits = terms.make(Kind::FitsSigned, 1, {rows, columns});
  EXPECT_EQ(intervals.simplify(fits), fits);
  intervals.learnSize(terms.scale(terms.binary(Kind::Mul, rows, columns), 12));
  EXPECT_TRUE(intervals.haveAnswersChanged());
  EXPECT_TRUE(intervals.simplify(fits)->isTrue());
}

TEST_F(Extents, SayNothingOfASizeThatMayBeADifference) {
  Term rows = makeExtent("rows"), change = terms.apply("change", kIndexWidth);
  intervals.learnSize(terms.add(rows, change));
  EXPECT_EQ(intervals.get(change), Interval());
}

TEST_F(Extents, AreKnownOnlyWhereTheirRequirementIsReached) {
  Term count = terms.apply("count", kIndexWidth), first = terms.apply("a", 1),
       second = terms.apply("b", 1);
  intervals.setReach(first);
  intervals.learn(terms.less(count, terms.index(8)));
  intervals.setReach(terms.both(first, second));
  EXPECT_EQ(intervals.get(count).max, 7U);
  for (Term reach : {second, terms.either(first, second), terms.truth(true)}) {
    intervals.setReach(reach);
    EXPECT_EQ(intervals.get(count), Interval());
  }
}

} // namespace
} // namespace weir::prover
