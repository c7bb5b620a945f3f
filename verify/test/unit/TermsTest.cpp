// Normal forms keep the value of a term.

#include "Evaluation.h"

namespace weir::prover {
namespace {

constexpr uint64_t kSize = 24;

struct Number {
  Term term;
  uint64_t value;
};

Number pickNumber(Trial &trial, unsigned depth) {
  Terms &terms = trial.terms;
  if (depth == 0) {
    uint64_t value = trial.below(4) ? trial.below(9) : trial.below(UINT64_MAX);
    return {trial.disguise(value), value};
  }
  Number a = pickNumber(trial, depth - 1),
         b = pickNumber(trial, trial.below(depth));
  switch (trial.below(6)) {
  case 0:
    return {terms.add(a.term, b.term), a.value + b.value};
  case 1:
    return {terms.subtract(a.term, b.term), a.value - b.value};
  case 2:
    return {terms.scale(a.term, b.value), a.value * b.value};
  case 3:
    return {terms.binary(Kind::Mul, a.term, b.term), a.value * b.value};
  case 4:
    return {terms.binary(Kind::Align, a.term, terms.index(8)),
            (a.value + 7) / 8 * 8};
  default:
    return {terms.ite(terms.less(a.term, b.term), a.term, b.term),
            std::min(a.value, b.value)};
  }
}

struct Bytes {
  Term term;
  std::vector<int64_t> values;
};

/// `size` bytes that writes, copies and branches have made.
Bytes pickBytes(Trial &trial, uint64_t size, unsigned depth) {
  Terms &terms = trial.terms;
  if (depth == 0) {
    unsigned width = 8 << trial.below(3);
    std::array leaves = {terms.unwritten(), terms.apply("a", kBytes),
                         terms.apply("b", kBytes),
                         terms.splat(terms.constant(width, 0x04030201)),
                         terms.splat(trial.createInput(0x08070605, width))};
    Term leaf = leaves[trial.below(leaves.size())];
    return {leaf, trial.evaluation.getBytes(leaf, size)};
  }
  uint64_t form = trial.below(5);
  if (form == 0) {
    uint64_t offset = trial.below(8);
    Bytes whole = pickBytes(trial, size + offset, depth - 1);
    return {
        terms.read(whole.term, {trial.disguise(offset), trial.disguise(size)}),
        ArrayRef(whole.values).drop_front(offset).vec()};
  }
  Bytes old = pickBytes(trial, size, depth - 1);
  if (form == 1) {
    Bytes other = pickBytes(trial, size, trial.below(depth));
    bool holds = trial.below(2);
    return {terms.ite(trial.createInput(holds, 1), old.term, other.term),
            holds ? old.values : other.values};
  }
  uint64_t offset = trial.below(size + 1),
           length = trial.below(size - offset + 1);
  Bytes source = pickBytes(trial, length, trial.below(depth));
  llvm::copy(source.values,
             std::next(old.values.begin(), static_cast<int>(offset)));
  return {terms.patch(old.term,
                      {trial.disguise(offset), trial.disguise(length)},
                      source.term),
          old.values};
}

TEST(Terms, SumsKeepTheirValue) {
  forEachSeed(2000, [](Trial &trial) {
    Number number = pickNumber(trial, 4);
    EXPECT_EQ(trial.evaluation.getNumber(number.term), number.value);
    Sum sum = Terms::getSum(number.term);
    for (auto [part, factor] : sum.parts)
      sum.constant += trial.evaluation.getNumber(part) * factor;
    EXPECT_EQ(sum.constant, number.value);
  });
}

TEST(Terms, SumsInAnyOrderAreOneTerm) {
  forEachSeed(500, [](Trial &trial) {
    Terms &terms = trial.terms;
    Term a = trial.disguise(1), b = trial.disguise(2), c = trial.disguise(3);
    EXPECT_EQ(terms.add(terms.add(a, b), c), terms.add(b, terms.add(c, a)));
    EXPECT_EQ(terms.subtract(terms.add(a, b), a), b);
  });
}

TEST(Terms, RangesOverlapAndContainAsTheirBytesDo) {
  forEachSeed(5000, [](Trial &trial) {
    uint64_t start = trial.below(9), end = start + trial.below(9),
             otherStart = trial.below(9),
             otherEnd = otherStart + trial.below(9);
    // Only the distance matters, also where offsets wrap.
    uint64_t base = trial.below(2) ? 0 : -trial.below(9);
    Range one{trial.disguise(base + start), trial.disguise(end - start)},
        other{trial.disguise(base + otherStart),
              trial.disguise(otherEnd - otherStart)};
    EXPECT_EQ(trial.evaluation.getNumber(trial.terms.overlap(one, other)) == 1,
              std::max(start, otherStart) < std::min(end, otherEnd));
    EXPECT_EQ(trial.evaluation.getNumber(trial.terms.contains(one, other)) == 1,
              start <= otherStart && otherEnd <= end);
  });
}

TEST(Terms, AReadGivesTheBytesThatWereWritten) {
  forEachSeed(5000, [](Trial &trial) {
    Bytes bytes = pickBytes(trial, kSize, 5);
    EXPECT_EQ(trial.evaluation.getBytes(bytes.term, kSize), bytes.values);
    uint64_t offset = trial.below(kSize),
             length = trial.below(kSize - offset + 1);
    Term read = trial.terms.read(
        bytes.term, {trial.disguise(offset), trial.disguise(length)});
    EXPECT_EQ(trial.evaluation.getBytes(read, length),
              ArrayRef(bytes.values).slice(offset, length).vec());
  });
}

TEST(Terms, WritesCommuteOnlyWhereTheyAreDisjoint) {
  forEachSeed(1000, [](Trial &trial) {
    Terms &terms = trial.terms;
    Term old = terms.apply("old", kBytes), a = terms.apply("a", kBytes),
         b = terms.apply("b", kBytes);
    uint64_t start = trial.below(12), end = start + 1 + trial.below(8),
             otherStart = trial.below(12),
             otherEnd = otherStart + 1 + trial.below(8);
    Range one{terms.index(start), terms.index(end - start)},
        other{terms.index(otherStart), terms.index(otherEnd - otherStart)};
    auto readAll = [&](Term bytes) {
      return terms.read(bytes, {terms.index(0), terms.index(kSize)});
    };
    EXPECT_EQ(readAll(terms.patch(terms.patch(old, one, a), other, b)) ==
                  readAll(terms.patch(terms.patch(old, other, b), one, a)),
              end <= otherStart || otherEnd <= start);
  });
}

} // namespace
} // namespace weir::prover
