// The value of a term on concrete inputs, by the definition of each kind.

#ifndef WEIR_TEST_UNIT_EVALUATION_H
#define WEIR_TEST_UNIT_EVALUATION_H

#include "Symbolic/Term.h"

#include <gtest/gtest.h>

#include <random>

namespace weir::prover {

class Evaluation {
public:
  /// The values of scalar inputs.
  DenseMap<Term, uint64_t> inputs;

  uint64_t getNumber(Term term) const {
    return compute(term) & llvm::maskTrailingOnes<uint64_t>(term->width);
  }

  /// -1 for an unwritten byte. Each byte of an input has a number of its own.
  int64_t getByte(Term term, uint64_t position) const {
    ArrayRef<Term> args = term->args;
    switch (term->kind) {
    case Kind::Apply:
      return static_cast<int64_t>((term->payload + 1) << 32) +
             static_cast<uint32_t>(position);
    case Kind::Unwritten:
      return -1;
    case Kind::Splat:
      return static_cast<uint8_t>(getNumber(args[0]) >>
                                  (position * 8 % args[0]->width));
    case Kind::Shift:
      return getByte(args[0], position + getNumber(args[1]));
    case Kind::Patch: {
      uint64_t within = position - getNumber(args[1]);
      return within < getNumber(args[2]) ? getByte(args[3], within)
                                         : getByte(args[0], position);
    }
    case Kind::Window:
      return position < getNumber(args[1]) ? getByte(args[0], position) : -1;
    case Kind::Ite:
      return getByte(args[getNumber(args[0]) ? 1 : 2], position);
    default:
      return refuse(term);
    }
  }

  std::vector<int64_t> getBytes(Term term, uint64_t length) const {
    std::vector<int64_t> bytes(length);
    for (auto [position, byte] : llvm::enumerate(bytes))
      byte = getByte(term, position);
    return bytes;
  }

private:
  uint64_t compute(Term term) const {
    auto arg = [&](unsigned index) { return getNumber(term->args[index]); };
    switch (term->kind) {
    case Kind::Constant:
      return term->payload;
    case Kind::Apply:
      return inputs.at(term);
    case Kind::Ite:
      return arg(arg(0) ? 1 : 2);
    case Kind::Eq:
      return arg(0) == arg(1);
    case Kind::Ult:
      return arg(0) < arg(1);
    case Kind::Add:
      return arg(0) + arg(1);
    case Kind::Mul:
      return arg(0) * arg(1);
    case Kind::And:
      return arg(0) & arg(1);
    case Kind::Or:
      return arg(0) | arg(1);
    case Kind::Xor:
      return arg(0) ^ arg(1);
    case Kind::Align:
      return (arg(0) + arg(1) - 1) & -arg(1);
    default:
      return computeOnBits(term);
    }
  }

  /// Division by zero and long shifts give what SMT-LIB says.
  uint64_t computeOnBits(Term term) const {
    auto read = [&](Term arg) { return APInt(arg->width, getNumber(arg)); };
    APInt a = read(term->args.front()), b = read(term->args.back());
    bool overflows = false;
    switch (term->kind) {
    case Kind::Slt:
      return a.slt(b);
    case Kind::FitsSigned:
      std::ignore = a.smul_ov(b, overflows);
      return !overflows;
    case Kind::FitsUnsigned:
      std::ignore = a.umul_ov(b, overflows);
      return !overflows;
    case Kind::UDiv:
      return b.isZero() ? UINT64_MAX : a.udiv(b).getZExtValue();
    case Kind::SDiv:
      return b.isZero() ? (a.isNegative() ? 1 : UINT64_MAX)
                        : a.sdiv(b).getZExtValue();
    case Kind::URem:
      return (b.isZero() ? a : a.urem(b)).getZExtValue();
    case Kind::SRem:
      return (b.isZero() ? a : a.srem(b)).getZExtValue();
    case Kind::Shl:
      return a.shl(b).getZExtValue();
    case Kind::LShr:
      return a.lshr(b).getZExtValue();
    case Kind::AShr:
      return a.ashr(b).getZExtValue();
    case Kind::Trunc:
    case Kind::ZExt:
      return a.getZExtValue();
    case Kind::SExt:
      return a.getSExtValue();
    default:
      return refuse(term);
    }
  }

  static int refuse(Term term) {
    ADD_FAILURE() << "no value for the kind " << static_cast<int>(term->kind);
    return 0;
  }
};

/// Random terms, with one value for each of their inputs.
class Trial {
public:
  explicit Trial(unsigned seed) : random(seed) {}

  uint64_t below(uint64_t limit) { return random() % limit; }

  /// A new input, which has `value` in `evaluation`.
  Term createInput(uint64_t value, unsigned width = kIndexWidth) {
    Term input = terms.apply("input " + std::to_string(inputCount++), width);
    evaluation.inputs[input] = value;
    return input;
  }

  /// A term with that value: a constant, an input, or one near an earlier term.
  Term disguise(uint64_t value) {
    uint64_t form = below(6);
    if (form < 3)
      return terms.index(value);
    if (form == 3 || disguises.empty())
      return disguises.emplace_back(createInput(value));
    Term near = disguises[below(disguises.size())];
    return terms.add(near, terms.index(value - evaluation.getNumber(near)));
  }

  Terms terms;
  Evaluation evaluation;

private:
  std::mt19937_64 random;
  SmallVector<Term> disguises;
  unsigned inputCount = 0;
};

/// Stops at the first seed that fails.
inline void forEachSeed(unsigned count, function_ref<void(Trial &)> property) {
  for (unsigned seed = 0; seed < count && !testing::Test::HasFailure();
       ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial trial(seed);
    property(trial);
  }
}

} // namespace weir::prover

#endif // WEIR_TEST_UNIT_EVALUATION_H
