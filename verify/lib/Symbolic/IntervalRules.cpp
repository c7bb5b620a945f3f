// Folds terms on what is known of their intervals.

#include "Symbolic/Intervals.h"

namespace weir::prover {

bool Intervals::isBelow(Term a, Term b, uint64_t gap) {
  Interval low = get(a), high = get(b);
  if (high.min >= gap && low.max <= high.min - gap)
    return true;
  // Their unknown parts may cancel.
  Interval distance = get(terms.subtract(b, a));
  return distance.min >= gap &&
         distance.max <= llvm::maxUIntN(a->width) - low.max;
}

/// Whether `a * b <= limit`, with no limit on the width.
bool Intervals::fits(Term a, Term b, uint64_t limit) {
  auto isWithin = [&](uint64_t first, uint64_t second) {
    return first <= limit && second <= limit &&
           (!second || first <= limit / second);
  };
  if (isWithin(get(a).max, get(b).max))
    return true;
  // Two extents may each be large where their product is a size.
  uint64_t factor = 1;
  Term product = terms.constant(a->width, 1);
  for (Term operand : {a, b}) {
    Sum sum = Terms::getSum(operand);
    if (sum.constant || sum.parts.size() != 1 ||
        !isWithin(factor, sum.parts.front().second))
      return false;
    auto [part, own] = sum.parts.front();
    if (part->kind == Kind::Add ||
        (part->kind == Kind::Mul && !get(part).isExact))
      return false;
    factor *= own;
    product = terms.binary(Kind::Mul, product, part);
  }
  Interval interval = get(product);
  return interval.isExact && isWithin(interval.max, factor);
}

Term Intervals::decideComparison(Term term) {
  Term a = term->args[0], b = term->args[1];
  bool areNatural = isNonNegative(a) && isNonNegative(b);
  uint64_t most = llvm::maxUIntN(a->width);
  switch (term->kind) {
  case Kind::Eq:
    return isBelow(a, b, 1) || isBelow(b, a, 1) ? terms.truth(false) : nullptr;
  case Kind::Ult:
    return isBelow(a, b, 1)   ? terms.truth(true)
           : isBelow(b, a, 0) ? terms.truth(false)
                              : nullptr;
  case Kind::Slt:
    return areNatural ? terms.less(a, b) : nullptr;
  case Kind::FitsSigned:
    return areNatural && fits(a, b, most / 2) ? terms.truth(true) : nullptr;
  default:
    return fits(a, b, most) ? terms.truth(true) : nullptr;
  }
}

Term Intervals::simplifyChoice(Term term) {
  Term condition = term->args[0], onTrue = term->args[1],
       onFalse = term->args[2];
  // A minimum with a constant, after a trip through a narrower type.
  for (unsigned arm : {0, 1}) {
    Term wide = term->args[1 + arm];
    if (condition->kind != Kind::Ult || wide->kind != Kind::ZExt)
      continue;
    Term less = condition->args[arm], narrow = wide->args[0];
    if (narrow->kind != Kind::Trunc || narrow->args[0] != less ||
        get(condition->args[!arm]).max > llvm::maxUIntN(narrow->width))
      continue;
    (arm ? onFalse : onTrue) = terms.resize(less, term->width);
    return terms.ite(condition, onTrue, onFalse);
  }

  // Where the two arms are what the condition compares, it does not matter
  // which is taken when they are equal.
  if (!llvm::is_contained({Kind::Eq, Kind::Ult, Kind::Slt}, condition->kind) ||
      !std::is_permutation(condition->args.begin(), condition->args.end(),
                           term->args.begin() + 1))
    return nullptr;
  Term a = condition->args[0], b = condition->args[1];
  if (condition->kind == Kind::Eq)
    return onFalse;
  if (condition->kind == Kind::Ult && isBelow(a, b, 0))
    return onTrue;
  return a->id > b->id ? terms.ite(terms.make(condition->kind, 1, {b, a}),
                                   onFalse, onTrue)
                       : nullptr;
}

/// Undoes a multiplication that has not wrapped.
Term Intervals::divideExactly(Term term, uint64_t divisor) {
  Sum sum = Terms::getSum(term);
  if (!divisor || sum.constant % divisor)
    return nullptr;
  Term quotient = terms.constant(term->width, sum.constant / divisor);
  for (auto [part, factor] : sum.parts) {
    if (factor % divisor)
      return nullptr;
    quotient = terms.add(quotient, terms.scale(part, factor / divisor));
  }
  return get(quotient).max <= llvm::maxUIntN(term->width) / divisor ? quotient
                                                                    : nullptr;
}

Term Intervals::applyRule(Term term) {
  if (term->kind == Kind::Ite)
    return simplifyChoice(term);
  Term a = term->args.front(), b = term->args.back();
  auto asUnsigned = [&](Kind kind) {
    return isNonNegative(a) && isNonNegative(b)
               ? terms.make(kind, term->width, term->args)
               : nullptr;
  };
  auto isMultipleOf = [&](Term divisor) {
    return divisor->isConstant() && divisor->payload &&
           get(a).divisor % divisor->payload == 0;
  };
  switch (term->kind) {
  case Kind::Eq:
  case Kind::Ult:
  case Kind::Slt:
  case Kind::FitsSigned:
  case Kind::FitsUnsigned:
    return decideComparison(term);
  case Kind::SDiv:
    return asUnsigned(Kind::UDiv);
  case Kind::SRem:
    return asUnsigned(Kind::URem);
  case Kind::AShr:
    return asUnsigned(Kind::LShr);
  case Kind::SExt:
    return asUnsigned(Kind::ZExt);
  case Kind::UDiv:
    return b->isConstant() ? divideExactly(a, b->payload) : nullptr;
  case Kind::LShr:
    return b->isConstant() && b->payload < term->width
               ? divideExactly(a, uint64_t{1} << b->payload)
               : nullptr;
  case Kind::URem:
    return isMultipleOf(b)    ? terms.constant(term->width, 0)
           : isBelow(a, b, 1) ? a
                              : nullptr;
  case Kind::Align:
    return isMultipleOf(b) && llvm::isPowerOf2_64(b->payload) ? a : nullptr;
  case Kind::And:
    return b->isConstant() && llvm::isMask_64(b->payload) &&
                   get(a).max <= b->payload
               ? a
               : nullptr;
  case Kind::ZExt:
    return a->kind == Kind::Trunc &&
                   get(a->args[0]).max <= llvm::maxUIntN(a->width)
               ? terms.resize(a->args[0], term->width)
               : nullptr;
  default:
    return nullptr;
  }
}

Term Intervals::rewrite(Term term) {
  if (term->isConstant() || term->width == kBytes)
    return term;
  if (Term done = rewritten.lookup(term))
    return done;
  Term simpler = nullptr;
  if (Interval interval = get(term); interval.min == interval.max) {
    simpler = terms.constant(term->width, interval.min);
  } else if (isArithmetic(term) && term->height <= kMaxHeight) {
    auto args = llvm::map_to_vector<3>(term->args,
                                       [&](Term arg) { return rewrite(arg); });
    simpler = ArrayRef(args) == term->args
                  ? applyRule(term)
                  : terms.make(term->kind, term->width, args);
  }
  // The normal form of what a rule gives may be `term` again.
  rewritten[term] = term;
  if (!simpler)
    return term;
  simpler = rewrite(simpler);
  return rewritten[term] = simpler;
}

Term Intervals::simplify(Term term) {
  if (term->isConstant())
    return term;
  Term simpler = rewrite(term);
  hasSimplified |= simpler != term;
  answers.try_emplace({reach, term}, simpler);
  return simpler;
}

bool Intervals::haveAnswersChanged() {
  return llvm::any_of(answers.takeVector(), [&](const auto &answer) {
    setReach(answer.first.first);
    return rewrite(answer.first.second) != answer.second;
  });
}

} // namespace weir::prover
