// Learns intervals, and derives those of other terms.

#include "Symbolic/Intervals.h"

#include <numeric>

namespace weir::prover {

using Wide = __int128_t;

/// Of the divisors of a number, only these survive when it wraps.
static uint64_t keepPowerOfTwo(uint64_t divisor) { return divisor & -divisor; }

static Interval intersect(Interval a, Interval b) {
  bool overflows = false;
  uint64_t multiple =
      a.divisor && b.divisor
          ? llvm::SaturatingMultiply(a.divisor / std::gcd(a.divisor, b.divisor),
                                     b.divisor, &overflows)
          : 0;
  return {std::max(a.min, b.min), std::min(a.max, b.max),
          overflows ? a.divisor : multiple, a.isExact || b.isExact};
}

void Intervals::forgetAnswers() {
  known.clear();
  rewritten.clear();
}

void Intervals::setReach(Term next) {
  if (std::exchange(reach, next) != next && hasGuardedFacts)
    forgetAnswers();
}

bool Intervals::isReached(Term guard) {
  if (guard->isTrue() || guard == reach)
    return true;
  if (expanded != reach) {
    // An assert only adds to what was implied before it.
    if (reach->kind != Kind::And || !llvm::is_contained(reach->args, expanded))
      implied.clear();
    for (SmallVector<Term> pending = {expanded = reach}; !pending.empty();)
      if (Term next = pending.pop_back_val();
          implied.insert(next).second && next->kind == Kind::And)
        llvm::append_range(pending, next->args);
  }
  if (guard->kind == Kind::And && !implied.contains(guard) &&
      isReached(guard->args[1]) && isReached(guard->args[0]))
    implied.insert(guard);
  return implied.contains(guard);
}

void Intervals::add(Term term, Interval interval) {
  if (term->isOpen || reach->isOpen || term->width == kBytes)
    return;
  Interval old = get(term), narrower = intersect(old, interval);
  // A contradiction would prove anything. Facts reports it.
  if (narrower == old || narrower.min > narrower.max)
    return;
  facts[term].emplace_back(reach, interval);
  learnt.push_back(term);
  hasGuardedFacts |= !reach->isTrue();
  forgetAnswers();
}

void Intervals::forgetFacts(size_t first) {
  for (; learnt.size() > first; learnt.pop_back())
    facts[learnt.back()].pop_back();
  forgetAnswers();
}

void Intervals::learn(Term holds) {
  if (holds->height > kMaxHeight)
    return;
  bool isTrue = !isNegation(holds);
  Term atom = isTrue ? holds : holds->args[0];
  if (atom->kind == (isTrue ? Kind::And : Kind::Or)) {
    for (Term part : atom->args)
      learn(isTrue ? part : terms.negate(part));
    return;
  }
  if (atom->kind == Kind::Ult && atom->args[1]->isConstant()) {
    uint64_t limit = atom->args[1]->payload;
    add(atom->args[0],
        isTrue ? Interval{.max = limit - 1} : Interval{.min = limit});
  } else if (atom->kind == Kind::Ult && atom->args[0]->isConstant()) {
    uint64_t limit = atom->args[0]->payload;
    add(atom->args[1],
        isTrue ? Interval{.min = limit + 1} : Interval{.max = limit});
  } else if (isTrue && atom->kind == Kind::Eq && atom->args[1]->is(0) &&
             atom->args[0]->kind == Kind::URem &&
             atom->args[0]->args[1]->isConstant()) {
    add(atom->args[0]->args[0], {.divisor = atom->args[0]->args[1]->payload});
  } else if (isTrue && atom->kind == Kind::Eq && atom->args[1]->isConstant()) {
    add(atom->args[0], get(atom->args[1]));
  } else if (atom->kind == Kind::FitsSigned ||
             atom->kind == Kind::FitsUnsigned) {
    add(atom, {isTrue, isTrue});
  }
}

void Intervals::learnSize(Term size) {
  Sum sum = Terms::getSum(size);
  auto isNatural = [&](std::pair<Term, uint64_t> multiple) {
    return multiple.second < kSizeLimit &&
           llvm::all_of(
               Terms::getFactors(multiple.first),
               [&](Term factor) { return isNonNegative(factor); });
  };
  if (sum.constant >= kSizeLimit || !llvm::all_of(sum.parts, isNatural))
    return;
  for (auto [part, factor] : sum.parts)
    add(part, {.max = (kSizeLimit - 1) / factor, .isExact = true});
}

/// Whether `term` rounds up to a power of two, and does not wrap in doing so.
static bool roundsUp(Intervals &intervals, Term term) {
  uint64_t alignment = getAlignment(term);
  return alignment && intervals.get(term->args[0]).max <=
                          llvm::maxUIntN(term->width) - (alignment - 1);
}

Interval Intervals::deriveSum(Term term) {
  constexpr Wide kHuge = Wide{1} << 120;
  unsigned width = term->width;
  Sum sum = Terms::getSum(term);
  auto toSigned = [&](uint64_t bits) {
    return llvm::SignExtend64(bits, width);
  };
  Wide low = toSigned(sum.constant), high = low;
  uint64_t divisor = low < 0 ? -low : low;
  bool hasNegativePart = false;
  for (auto [part, bits] : sum.parts) {
    Interval own = get(part);
    Wide factor = toSigned(bits), amount = factor < 0 ? -factor : factor;
    if (amount * own.max > kHuge)
      return {};
    low += factor * (factor < 0 ? own.max : own.min);
    high += factor * (factor < 0 ? own.min : own.max);
    hasNegativePart |= factor < 0;
    Wide multiple = amount * own.divisor;
    divisor = std::gcd(
        divisor, static_cast<uint64_t>(multiple >> 64 ? amount : multiple));
  }
  if (low >= 0 && high <= llvm::maxUIntN(width))
    return {static_cast<uint64_t>(low), static_cast<uint64_t>(high), divisor};

  // A rounded size makes up for the size that it rounds, with a little to
  // spare.
  Interval wrapped{.divisor = keepPowerOfTwo(divisor)};
  auto isOwed = [&](std::pair<Term, uint64_t> inner) {
    return llvm::any_of(sum.parts, [&](auto outer) {
      return outer.first == inner.first && toSigned(outer.second) < 0;
    });
  };
  for (auto [part, factor] : sum.parts) {
    if (!hasNegativePart || toSigned(factor) < 0 || !roundsUp(*this, part) ||
        llvm::none_of(Terms::getSum(part->args[0]).parts, isOwed))
      continue;
    Term padding = terms.subtract(part, part->args[0]);
    Interval rest = get(terms.subtract(term, terms.scale(padding, factor)));
    if (Wide most = rest.max + Wide{factor} * (part->args[1]->payload - 1);
        most <= llvm::maxUIntN(width))
      return {rest.min, static_cast<uint64_t>(most), wrapped.divisor};
    break;
  }
  return wrapped;
}

Interval Intervals::deriveProduct(Term term) {
  Interval product{1, 1, 1};
  bool wraps = false;
  for (Term factor : Terms::getFactors(term)) {
    Interval own = get(factor);
    bool overflows = false;
    product.min = llvm::SaturatingMultiply(product.min, own.min);
    product.max = llvm::SaturatingMultiply(product.max, own.max, &overflows);
    wraps |= overflows || product.max > llvm::maxUIntN(term->width);
    uint64_t divisor =
        llvm::SaturatingMultiply(product.divisor, own.divisor, &overflows);
    product.divisor = overflows ? product.divisor : divisor;
  }
  product.isExact = !wraps;
  if (auto entry = facts.find(term); entry != facts.end())
    for (auto [guard, fact] : entry->second)
      product.isExact |= fact.isExact && isReached(guard);
  return product.isExact ? product
                         : Interval{.divisor = keepPowerOfTwo(product.divisor)};
}

Interval Intervals::deriveChoice(Term term) {
  Term condition = term->args[0];
  Interval a = get(term->args[1]), b = get(term->args[2]);
  if (condition->kind == Kind::Ult)
    for (auto [arm, interval, isLess] :
         {std::tuple(term->args[1], &a, true),
          std::tuple(term->args[2], &b, false)}) {
      Term low = condition->args[!isLess], high = condition->args[isLess];
      if (arm == low)
        interval->max = std::min(interval->max, get(high).max);
      if (arm == high)
        interval->min = std::max(interval->min, get(low).min);
    }
  return {std::min(a.min, b.min), std::max(a.max, b.max),
          std::gcd(a.divisor, b.divisor)};
}

Interval Intervals::derive(Term term) {
  if (term->isConstant())
    return {term->payload, term->payload, term->payload};
  if (term->height > kMaxHeight || !isArithmetic(term))
    return {};
  if (term->kind == Kind::Ite)
    return deriveChoice(term);
  if (term->kind == Kind::Mul && !term->args[1]->isConstant())
    return deriveProduct(term);
  if (term->kind == Kind::Add || term->kind == Kind::Mul)
    return deriveSum(term);

  Interval a = get(term->args.front()), b = get(term->args.back());
  uint64_t constant = b.min == b.max ? b.min : 0;
  auto divide = [&](uint64_t least, uint64_t most) -> Interval {
    return {a.min / most, a.max / least,
            least == most && a.divisor % least == 0 ? a.divisor / least : 1};
  };
  switch (term->kind) {
  case Kind::UDiv:
    return b.min ? divide(b.min, b.max) : Interval();
  case Kind::LShr:
    return b.max < term->width
               ? divide(uint64_t{1} << b.min, uint64_t{1} << b.max)
               : Interval();
  case Kind::URem:
    return {0, b.min ? std::min(a.max, b.max - 1) : a.max,
            std::gcd(a.divisor, b.divisor)};
  case Kind::And:
    return {0, std::min(a.max, b.max),
            std::max(keepPowerOfTwo(a.divisor), keepPowerOfTwo(b.divisor))};
  case Kind::Or:
  case Kind::Xor:
    return {term->kind == Kind::Or ? std::max(a.min, b.min) : 0,
            llvm::maskTrailingOnes<uint64_t>(llvm::bit_width(a.max | b.max))};
  case Kind::Align:
    if (roundsUp(*this, term))
      return {llvm::alignTo(a.min, constant), llvm::alignTo(a.max, constant),
              constant};
    return {.divisor = llvm::isPowerOf2_64(constant) ? constant : 1};
  case Kind::Trunc:
    return a.max <= llvm::maxUIntN(term->width)
               ? Interval{a.min, a.max, a.divisor}
               : Interval{.divisor = keepPowerOfTwo(a.divisor)};
  case Kind::ZExt:
    return {a.min, a.max, a.divisor};
  default:
    return {};
  }
}

Interval Intervals::get(Term term) {
  if (auto [entry, isNew] = known.try_emplace(term); !isNew)
    return entry->second;
  Interval interval = derive(term);
  interval.max = std::min(interval.max, llvm::maxUIntN(term->width));
  if (auto entry = facts.find(term); entry != facts.end())
    for (auto [guard, fact] : entry->second)
      if (isReached(guard))
        interval = intersect(interval, fact);
  if (interval.divisor)
    interval.max -= interval.max % interval.divisor;
  if (interval.min > interval.max)
    interval = {0, llvm::maxUIntN(term->width)};
  return known[term] = interval;
}

} // namespace weir::prover
