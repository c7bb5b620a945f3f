#include "Symbolic/Term.h"

namespace weir::prover {

Term Terms::intern(Kind kind, unsigned width, ArrayRef<Term> args,
                   uint64_t payload) {
  TermNode wanted{.kind = kind,
                  .width = static_cast<uint8_t>(width),
                  .id = static_cast<unsigned>(all.size()),
                  .hash = static_cast<unsigned>(llvm::hash_combine(
                      kind, width, payload, llvm::hash_combine_range(args))),
                  .payload = payload,
                  .args = args};
  auto known = unique.find_as(wanted);
  Term term = known == unique.end() ? nullptr : *known;
  if (!term) {
    term = new (allocator) TermNode(wanted);
    term->args = args.copy(allocator);
    for (Term arg : args) {
      term->isOpen |= arg->isOpen;
      term->level = std::max(term->level, arg->level);
      if (isArithmetic(term))
        term->height =
            std::clamp<int>(arg->height + 1, term->height, UINT8_MAX);
      if (width == kBytes && kind != Kind::Call) {
        term->hasUnwritten |= arg->hasUnwritten;
        term->hasCarriedBytes |= arg->hasCarriedBytes;
      }
    }
    term->hasUnwritten |= kind == Kind::Unwritten;
    term->hasCarriedBytes |= width == kBytes && kind >= Kind::Carried;
    if (kind == Kind::Exit)
      term->level = payload - 1;
    unique.insert(term);
    all.push_back(term);
  }
  term->sides |= side;
  return term;
}

Term Terms::makeVariable(Kind kind, Term initial, uint64_t payload,
                         unsigned level) {
  Term term = intern(kind, initial->width, initial, payload);
  term->level = level;
  term->isOpen |= kind == Kind::Carried;
  return term;
}

void Terms::abandonOpenTerms(size_t firstId) {
  for (Term term : llvm::drop_begin(all, firstId))
    term->isOpen = false;
}

uint64_t Terms::getName(StringRef text, const void *first, const void *second) {
  unsigned number = texts.try_emplace(text, texts.size()).first->second;
  return names.try_emplace({number, first, second}, names.size()).first->second;
}

static bool areOpposite(Term a, Term b) {
  return (isNegation(a) && a->args[0] == b) ||
         (isNegation(b) && b->args[0] == a);
}

/// Whether `test` accepts `term` or one of its first few conjuncts.
static bool anyConjunct(Term term, function_ref<bool(Term)> test) {
  constexpr unsigned kMaxConjuncts = 64;
  SmallVector<Term> pending = {term};
  for (unsigned seen = 0; !pending.empty() && seen < kMaxConjuncts; ++seen) {
    Term next = pending.pop_back_val();
    if (test(next))
      return true;
    if (next->kind == Kind::And)
      llvm::append_range(pending, next->args);
  }
  return false;
}

bool Terms::entails(Term premise, Term conclusion) {
  if (premise->isFalse() || conclusion->isTrue())
    return true;
  return anyConjunct(premise, [&](Term one) { return one == conclusion; });
}

Term Terms::implies(Term premise, Term conclusion) {
  auto follows = [&](auto &self, Term part, unsigned depth) -> bool {
    constexpr unsigned kMaxDepth = 6;
    if (entails(premise, part))
      return true;
    if (depth == kMaxDepth ||
        (part->kind != Kind::And && part->kind != Kind::Or))
      return false;
    auto holds = [&](Term arg) { return self(self, arg, depth + 1); };
    return part->kind == Kind::And ? llvm::all_of(part->args, holds)
                                   : llvm::any_of(part->args, holds);
  };
  if (follows(follows, conclusion, 0))
    return truth(true);
  return either(negate(premise), conclusion);
}

Term Terms::assume(Term term, Term premise) {
  constexpr unsigned kMaxDepth = 24;
  // It would decide all, such as that the asserts of an endless loop pass.
  if (premise->isFalse())
    return term;
  DenseMap<Term, Term> done;
  auto visit = [&](auto &self, Term one, unsigned depth) -> Term {
    if (one->level < premise->level || one->isConstant() || depth == kMaxDepth)
      return one;
    if (one->width == 1 && entails(premise, one))
      return truth(true);
    if (one->width == 1 && entails(premise, negate(one)))
      return truth(false);
    // Bytes keep their form, which does not depend on the path.
    if (one->kind >= Kind::Carried ||
        (one->width == kBytes && one->kind != Kind::Ite &&
         one->kind != Kind::Window))
      return one;
    if (Term known = done.lookup(one))
      return known;
    auto args = llvm::map_to_vector(
        one->args, [&](Term arg) { return self(self, arg, depth + 1); });
    return done[one] = ArrayRef(args) == one->args
                           ? one
                           : make(one->kind, one->width, args, one->payload);
  };
  return visit(visit, term, 0);
}

Term Terms::resize(Term a, unsigned width, bool isSigned) {
  if (width == a->width)
    return a;
  return make(width < a->width ? Kind::Trunc
              : isSigned       ? Kind::SExt
                               : Kind::ZExt,
              width, a);
}

Term Terms::foldConstants(Kind kind, unsigned width, ArrayRef<Term> args) {
  APInt a = args.front()->getValue(), b = args.back()->getValue();
  auto from = [&](const APInt &value) {
    return width == 1 ? truth(value[0]) : constant(width, value.getZExtValue());
  };
  switch (kind) {
  case Kind::Eq:
    return truth(a == b);
  case Kind::Ult:
    return truth(a.ult(b));
  case Kind::Slt:
    return truth(a.slt(b));
  case Kind::FitsSigned:
  case Kind::FitsUnsigned: {
    bool overflows = false;
    std::ignore = kind == Kind::FitsSigned ? a.smul_ov(b, overflows)
                                           : a.umul_ov(b, overflows);
    return truth(!overflows);
  }
  case Kind::Add:
    return from(a + b);
  case Kind::Mul:
    return from(a * b);
  case Kind::UDiv:
    return b.isZero() ? nullptr : from(a.udiv(b));
  case Kind::SDiv:
    return b.isZero() ? nullptr : from(a.sdiv(b));
  case Kind::URem:
    return b.isZero() ? nullptr : from(a.urem(b));
  case Kind::SRem:
    return b.isZero() ? nullptr : from(a.srem(b));
  case Kind::And:
    return from(a & b);
  case Kind::Or:
    return from(a | b);
  case Kind::Xor:
    return from(a ^ b);
  case Kind::Shl:
    return from(a.shl(b));
  case Kind::LShr:
    return from(a.lshr(b));
  case Kind::AShr:
    return from(a.ashr(b));
  case Kind::Align:
    return from((a + b - 1) & ~(b - 1));
  case Kind::Trunc:
  case Kind::ZExt:
    return from(a);
  case Kind::SExt:
    return from(a.sext(width));
  default:
    return nullptr;
  }
}

Term Terms::simplifyIte(Term condition, Term a, Term b) {
  if (condition->isConstant())
    return condition->isTrue() ? a : b;
  if (isNegation(condition))
    return ite(condition->args[0], b, a);
  if (a->kind == Kind::Ite && a->args[0] == condition)
    return ite(condition, a->args[1], b);
  if (b->kind == Kind::Ite && b->args[0] == condition)
    return ite(condition, a, b->args[2]);
  if (a == b)
    return a;
  if (a == condition || areOpposite(a, condition))
    return ite(condition, truth(a == condition), b);
  if (b == condition || areOpposite(b, condition))
    return ite(condition, a, truth(b != condition));
  if (a->width == 1 && (a->isConstant() || b->isConstant()))
    return a->isTrue()    ? either(condition, b)
           : a->isFalse() ? both(negate(condition), b)
           : b->isTrue()  ? either(negate(condition), a)
                          : both(condition, a);
  return intern(Kind::Ite, a->width, {condition, a, b}, 0);
}

Term Terms::simplifyLogic(Kind kind, Term a, Term b) {
  if (kind == Kind::Or) {
    for (auto [whole, other] : {std::pair(a, b), std::pair(b, a)}) {
      if (whole->kind != Kind::Or)
        continue;
      if (llvm::is_contained(whole->args, other))
        return whole;
      if (areOpposite(whole->args[0], other) ||
          areOpposite(whole->args[1], other))
        return truth(true);
    }
    return areOpposite(a, b) ? truth(true) : nullptr;
  }
  if (entails(a, b))
    return a;
  if (entails(b, a))
    return b;
  auto contradicts = [](Term conjunction, Term other) {
    return anyConjunct(conjunction,
                       [&](Term one) { return areOpposite(one, other); });
  };
  return contradicts(a, b) || contradicts(b, a) ? truth(false) : nullptr;
}

/// A kernel gets a 64-bit value as two halves, and puts them together. Gives
/// that value, or null.
static Term joinHalves(Terms &terms, Term low, Term high) {
  constexpr unsigned kHalf = kIndexWidth / 2;
  if (low->width != kIndexWidth || high->kind != Kind::Mul ||
      !high->args[1]->is(uint64_t{1} << kHalf))
    return nullptr;
  Term shifted = high->args[0];
  if (shifted->kind == Kind::ZExt && shifted->args[0]->kind == Kind::Trunc &&
      shifted->args[0]->width == kHalf)
    shifted = shifted->args[0]->args[0];
  if (shifted->kind != Kind::LShr || shifted->width != kIndexWidth ||
      !shifted->args[1]->is(kHalf))
    return nullptr;
  Term whole = shifted->args[0];
  return low == terms.resize(terms.resize(whole, kHalf), kIndexWidth) ? whole
                                                                      : nullptr;
}

Term Terms::simplifyBinary(Kind kind, Term a, Term b) {
  bool isComparison =
      kind == Kind::Eq || kind == Kind::Ult || kind == Kind::Slt;
  bool isAssociative =
      kind == Kind::And || kind == Kind::Or || kind == Kind::Xor;
  // A constant goes last, and otherwise the older term goes first.
  bool isFit = kind == Kind::FitsSigned || kind == Kind::FitsUnsigned;
  if ((isAssociative || isFit || kind == Kind::Eq) && !b->isConstant() &&
      (a->isConstant() || a->id > b->id))
    std::swap(a, b);
  if (isFit)
    return b->is(0) ? truth(true) : intern(kind, 1, {a, b}, 0);
  if (a == b && isComparison)
    return truth(kind == Kind::Eq);
  if (a == b && (kind == Kind::And || kind == Kind::Or))
    return a;
  if (a == b && kind == Kind::Xor)
    return constant(a->width, 0);

  if (b->isConstant()) {
    bool isAllOnes = b->getValue().isAllOnes();
    if (kind == Kind::Shl && b->payload < a->width)
      return scale(a, uint64_t{1} << b->payload);
    if (kind == Kind::Ult && b->is(0))
      return truth(false);
    if (kind == Kind::Eq && a->width == 1)
      return b->isTrue() ? a : negate(a);
    if ((b->is(0) &&
         llvm::is_contained({Kind::Or, Kind::Xor, Kind::LShr, Kind::AShr},
                            kind)) ||
        (b->is(1) && (kind == Kind::Align || kind == Kind::UDiv)) ||
        (isAllOnes && kind == Kind::And) ||
        (kind == Kind::Align && a->kind == kind && a->args[1] == b &&
         llvm::isPowerOf2_64(b->payload)))
      return a;
    if ((b->is(0) && kind == Kind::And) || (isAllOnes && kind == Kind::Or))
      return b;
    if (isAssociative && a->kind == kind && a->args[1]->isConstant())
      return binary(kind, a->args[0], binary(kind, a->args[1], b));
    if (kind == Kind::Eq && a->kind == Kind::Ite &&
        (a->args[1]->isConstant() || a->args[2]->isConstant())) {
      if (Term known = comparedChoices.lookup({a, b}))
        return known;
      Term cases = ite(a->args[0], equal(a->args[1], b), equal(a->args[2], b));
      return comparedChoices[{a, b}] = cases;
    }
  }
  auto isChoiceOfConstants = [](Term term) {
    return term->kind == Kind::Ite && term->args[1]->isConstant() &&
           term->args[2]->isConstant();
  };
  if (kind == Kind::Ult && isChoiceOfConstants(a) && b->isConstant())
    return ite(a->args[0], less(a->args[1], b), less(a->args[2], b));
  if (kind == Kind::Or)
    for (auto [low, high] : {std::pair(a, b), std::pair(b, a)})
      if (Term whole = joinHalves(*this, low, high))
        return whole;
  if (a->width == 1 && (kind == Kind::And || kind == Kind::Or))
    if (Term simpler = simplifyLogic(kind, a, b))
      return simpler;
  return intern(kind, isComparison ? 1 : a->width, {a, b}, 0);
}

Term Terms::make(Kind kind, unsigned width, ArrayRef<Term> args,
                 uint64_t payload) {
  if (kind == Kind::Eq && args[0] == args[1])
    return truth(true);
  if (!args.empty() && llvm::all_of(args, std::mem_fn(&TermNode::isConstant)))
    if (Term folded = foldConstants(kind, width, args))
      return folded;
  if (kind == Kind::Ite)
    return simplifyIte(args[0], args[1], args[2]);
  if (kind == Kind::Add)
    return add(args[0], args[1]);
  if (kind == Kind::Mul)
    return multiply(args[0], args[1]);
  if (kind == Kind::Call)
    return makeCall(args, payload);
  if (kind >= Kind::Eq && kind <= Kind::Align)
    return simplifyBinary(kind, args[0], args[1]);
  if (kind >= Kind::Splat && kind <= Kind::Disturbed)
    return simplifyBytes(kind, width, args);
  if (kind == Kind::Exit && args[0]->level < payload)
    return args[0];
  if (kind >= Kind::Trunc && kind <= Kind::SExt) {
    Term a = args[0];
    if (a->kind == Kind::Ite &&
        (a->args[1]->isConstant() || a->args[2]->isConstant()))
      return ite(a->args[0], make(kind, width, a->args[1]),
                 make(kind, width, a->args[2]));
    if (kind == Kind::Trunc && (a->kind == Kind::ZExt || a->kind == Kind::SExt))
      return resize(a->args[0], width, a->kind == Kind::SExt);
    if (a->width == 1)
      return ite(a, constant(width, kind == Kind::SExt ? ~uint64_t{0} : 1),
                 constant(width, 0));
  }
  return intern(kind, width, args, payload);
}

} // namespace weir::prover
