// Sums have one form, so that the distance between two offsets is a constant
// wherever their unknown parts cancel. It is a chain of Add terms whose parts
// rise by id, with the constant last. Products are multiplied out, and their
// factors rise by id too.

#include "Symbolic/Term.h"

namespace weir::prover {

/// Longer sums are left as they are, so that a running total stays linear.
static constexpr unsigned kMaxParts = 48;
static constexpr unsigned kMaxFactors = 8;

static bool isMultiple(Term term) {
  return term->kind == Kind::Mul && term->args[1]->isConstant();
}

static std::pair<Term, uint64_t> splitMultiple(Term term) {
  return isMultiple(term) ? std::pair(term->args[0], term->args[1]->payload)
                          : std::pair(term, uint64_t{1});
}

Sum Terms::getSum(Term term) {
  Sum sum;
  auto take = [&](Term part) {
    if (part->isConstant())
      sum.constant += part->payload;
    else
      sum.parts.push_back(splitMultiple(part));
  };
  for (; term->kind == Kind::Add && sum.parts.size() < kMaxParts;
       term = term->args[0])
    take(term->args[1]);
  take(term);
  std::reverse(sum.parts.begin(), sum.parts.end());
  return sum;
}

/// Neither has a constant. Null stands for zero.
Term Terms::addPart(Term sum, Term part, unsigned depth) {
  auto append = [&](Term first, Term last) {
    return first ? intern(Kind::Add, last->width, {first, last}, 0) : last;
  };
  if (!sum)
    return part;
  bool isChain = sum->kind == Kind::Add;
  Term rest = isChain ? sum->args[0] : nullptr;
  Term last = isChain ? sum->args[1] : sum;
  auto [old, oldFactor] = splitMultiple(last);
  auto [added, factor] = splitMultiple(part);
  if (old == added) {
    Term total = constant(old->width, oldFactor + factor);
    return total->is(0) ? rest
           : total->is(1)
               ? append(rest, old)
               : append(rest, intern(Kind::Mul, old->width, {old, total}, 0));
  }
  if (old->id < added->id || depth == kMaxParts)
    return append(sum, part);
  return append(addPart(rest, part, depth + 1), last);
}

Term Terms::add(Term a, Term b) {
  if (a->is(0) || b->is(0))
    return a->is(0) ? b : a;
  unsigned width = a->width;
  uint64_t offset = 0;
  for (Term *term : {&a, &b}) {
    Term last = (*term)->kind == Kind::Add ? (*term)->args[1] : *term;
    if (!last->isConstant())
      continue;
    offset += last->payload;
    *term = last == *term ? nullptr : (*term)->args[0];
  }
  if (!a || (b && a->kind != Kind::Add))
    std::swap(a, b);
  SmallVector<Term> parts;
  for (; b && b->kind == Kind::Add && parts.size() < kMaxParts; b = b->args[0])
    parts.push_back(b->args[1]);
  if (b)
    parts.push_back(b);
  for (Term part : llvm::reverse(parts))
    a = addPart(a, part, 0);
  Term last = constant(width, offset);
  return !a ? last : last->is(0) ? a : intern(Kind::Add, width, {a, last}, 0);
}

Term Terms::scale(Term a, uint64_t factor) {
  unsigned width = a->width;
  if (factor == 1 || a->is(0))
    return a;
  Sum sum = getSum(a);
  Term total = constant(width, sum.constant * factor);
  for (auto [part, own] : sum.parts)
    if (Term product = constant(width, own * factor); !product->is(0))
      total = add(total, product->is(1)
                             ? part
                             : intern(Kind::Mul, width, {part, product}, 0));
  return total;
}

SmallVector<Term, 4> Terms::getFactors(Term part) {
  SmallVector<Term, 4> factors;
  for (; part->kind == Kind::Mul && factors.size() + 1 < kMaxFactors;
       part = part->args[0])
    factors.push_back(part->args[1]);
  factors.push_back(part);
  return factors;
}

Term Terms::multiplyParts(Term a, Term b) {
  SmallVector<Term, 4> factors = getFactors(a);
  factors.append(getFactors(b));
  if (factors.size() > kMaxFactors)
    factors = {a, b};
  llvm::sort(factors, [](Term x, Term y) { return x->id < y->id; });
  Term product = factors.front();
  for (Term factor : llvm::drop_begin(factors))
    product = intern(Kind::Mul, a->width, {product, factor}, 0);
  return product;
}

Term Terms::multiply(Term a, Term b) {
  if (a->isConstant() || b->isConstant())
    return a->isConstant() ? scale(b, a->payload) : scale(a, b->payload);
  constexpr size_t kMaxProducts = 16;
  Sum first = getSum(a), second = getSum(b);
  if (first.parts.size() * second.parts.size() > kMaxProducts) {
    first = {{splitMultiple(a)}};
    second = {{splitMultiple(b)}};
  }
  Term total = add(
      scale(a, second.constant),
      scale(subtract(b, constant(b->width, second.constant)), first.constant));
  for (auto [left, leftFactor] : first.parts)
    for (auto [right, rightFactor] : second.parts)
      total = add(total,
                  scale(multiplyParts(left, right), leftFactor * rightFactor));
  return total;
}

/// Whether `term` is a sum of sizes, once each aligned size has made up for the
/// size that it rounds. So it is neither negative nor huge.
bool Terms::isPlainlySize(Term term) {
  if (isKnownSize && !term->isConstant() && isKnownSize(term))
    return true;
  for (unsigned round = 0; round < kMaxParts; ++round) {
    Sum sum = getSum(term);
    auto isSize = [](std::pair<Term, uint64_t> part) {
      return part.first->isSize && part.second <= kMaxSizeWeight;
    };
    const auto *other = llvm::find_if_not(sum.parts, isSize);
    if (other == sum.parts.end()) {
      uint64_t weight = 0;
      for (auto [part, factor] : sum.parts)
        weight += factor << part->sizeShift;
      return sum.constant < kSizeLimit && weight <= kMaxSizeWeight;
    }
    const auto *rounded = llvm::find_if(sum.parts, [&](auto part) {
      return isSize(part) &&
             llvm::is_contained(
                 llvm::make_first_range(getSum(part.first->args[0]).parts),
                 other->first);
    });
    if (rounded == sum.parts.end())
      return false;
    term = add(subtract(term, rounded->first), rounded->first->args[0]);
  }
  return false;
}

Term Terms::overlap(Range a, Range b) {
  Term ahead = subtract(b.offset, a.offset), behind = scale(ahead, -1);
  if (!ahead->isConstant() && (isPlainlySize(subtract(ahead, a.length)) ||
                               isPlainlySize(subtract(behind, b.length))))
    return truth(false);
  auto startsWithin = [&](Term distance, Term outer, Term inner) {
    if (distance->isConstant() && distance->payload >= kLayoutLimit)
      return truth(false);
    return both(less(distance, outer), less(index(0), inner));
  };
  return either(startsWithin(ahead, a.length, b.length),
                startsWithin(behind, b.length, a.length));
}

Term Terms::contains(Range outer, Range inner) {
  if (outer == inner)
    return truth(true);
  Term start = subtract(inner.offset, outer.offset);
  Term room = subtract(outer.length, inner.length);
  bool isLayout =
      !inner.length->isConstant() || inner.length->payload < kSizeLimit;
  if ((start->is(0) && room->is(0)) ||
      (isLayout && !room->isConstant() && isPlainlySize(start) &&
       isPlainlySize(subtract(room, start))))
    return truth(true);
  return both(atMost(inner.length, outer.length), atMost(start, room));
}

} // namespace weir::prover
