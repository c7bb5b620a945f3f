#include "Prover/Term.h"

namespace weir::prover {

static void profileTerm(llvm::FoldingSetNodeID &profile, Kind kind,
                        unsigned width, ArrayRef<Term> args, uint64_t payload) {
  profile.AddInteger(static_cast<unsigned>(kind) << 8 | width);
  profile.AddInteger(payload);
  for (Term arg : args)
    profile.AddInteger(arg->id);
}

void TermNode::Profile(llvm::FoldingSetNodeID &profile) const {
  profileTerm(profile, kind, width, args, payload);
}

Term Terms::intern(Kind kind, unsigned width, ArrayRef<Term> args,
                   uint64_t payload) {
  llvm::FoldingSetNodeID profile;
  profileTerm(profile, kind, width, args, payload);
  void *position = nullptr;
  Term term = unique.FindNodeOrInsertPos(profile, position);
  if (!term) {
    term = new (allocator) TermNode();
    term->kind = kind;
    term->width = width;
    term->id = all.size();
    term->payload = payload;
    term->args = args.copy(allocator);
    for (Term arg : args) {
      term->isOpen |= arg->isOpen;
      term->level = std::max(term->level, arg->level);
    }
    if (kind == Kind::Exit)
      term->level = payload - 1;
    unique.InsertNode(term, position);
    all.push_back(term);
  }
  term->sides |= side;
  return term;
}

Term Terms::makeVariable(Kind kind, unsigned width, ArrayRef<Term> args,
                         uint64_t payload, unsigned level) {
  Term term = intern(kind, width, args, payload);
  term->level = level;
  term->isOpen |= kind != Kind::Class;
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

static bool isNegation(Term term) {
  return term->kind == Kind::Xor && term->width == 1 && term->args[1]->isTrue();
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
  if (entails(premise, conclusion) ||
      (conclusion->kind == Kind::And && entails(premise, conclusion->args[0]) &&
       entails(premise, conclusion->args[1])))
    return truth(true);
  return either(negate(premise), conclusion);
}

Term Terms::assume(Term term, Term premise) {
  constexpr unsigned kMaxDepth = 24;
  DenseMap<Term, Term> done;
  auto visit = [&](auto &self, Term one, unsigned depth) -> Term {
    if (one->level < premise->level || one->isConstant() || depth == kMaxDepth)
      return one;
    if (one->width == 1 && entails(premise, one))
      return truth(true);
    if (one->width == 1 && entails(premise, negate(one)))
      return truth(false);
    if (one->kind >= Kind::Carried)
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

Term Terms::splat(Term pattern) {
  uint64_t spread =
      APInt::getSplat(64, APInt(pattern->width, 1)).getZExtValue();
  return make(Kind::Splat, kBytes,
              binary(Kind::Mul, resize(pattern, 64), index(spread)));
}

Term Terms::foldConstants(Kind kind, unsigned width, ArrayRef<Term> args) {
  APInt a = args.front()->getValue(), b = args.back()->getValue();
  auto from = [&](const APInt &value) {
    return constant(width, value.getZExtValue());
  };
  switch (kind) {
  case Kind::Eq:
    return truth(a == b);
  case Kind::Ult:
    return truth(a.ult(b));
  case Kind::Slt:
    return truth(a.slt(b));
  case Kind::Add:
    return from(a + b);
  case Kind::Sub:
    return from(a - b);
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
  if (a->width == 1 && (a->isConstant() || b->isConstant()))
    return a->isTrue()    ? either(condition, b)
           : a->isFalse() ? both(negate(condition), b)
           : b->isTrue()  ? either(negate(condition), a)
                          : both(condition, a);
  return intern(Kind::Ite, a->width, {condition, a, b}, 0);
}

Term Terms::simplifyLogic(Kind kind, Term a, Term b) {
  if (kind == Kind::Or)
    return areOpposite(a, b) ? truth(true) : nullptr;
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

Term Terms::simplifyBinary(Kind kind, Term a, Term b) {
  bool isComparison =
      kind == Kind::Eq || kind == Kind::Ult || kind == Kind::Slt;
  bool isAssociative = llvm::is_contained(
      {Kind::Add, Kind::Mul, Kind::And, Kind::Or, Kind::Xor}, kind);
  // A constant goes last, and otherwise the older term goes first.
  if ((isAssociative || kind == Kind::Eq) && !b->isConstant() &&
      (a->isConstant() || a->id > b->id))
    std::swap(a, b);
  if (a == b && isComparison)
    return truth(kind == Kind::Eq);
  if (a == b && (kind == Kind::And || kind == Kind::Or))
    return a;
  if (a == b && (kind == Kind::Sub || kind == Kind::Xor))
    return constant(a->width, 0);

  if (b->isConstant()) {
    bool isAllOnes = b->getValue().isAllOnes();
    if (kind == Kind::Sub)
      return add(a, constant(a->width, -b->payload));
    if (kind == Kind::Ult && b->is(0))
      return truth(false);
    if (kind == Kind::Eq && a->width == 1)
      return b->isTrue() ? a : negate(a);
    if ((b->is(0) && llvm::is_contained({Kind::Add, Kind::Or, Kind::Xor,
                                         Kind::Shl, Kind::LShr, Kind::AShr},
                                        kind)) ||
        (b->is(1) && (kind == Kind::Mul || kind == Kind::UDiv)) ||
        (isAllOnes && kind == Kind::And))
      return a;
    if ((b->is(0) && (kind == Kind::Mul || kind == Kind::And)) ||
        (isAllOnes && kind == Kind::Or))
      return b;
    if (isAssociative && a->kind == kind && a->args[1]->isConstant())
      return binary(kind, a->args[0], binary(kind, a->args[1], b));
    if (kind == Kind::Eq && a->kind == Kind::Ite &&
        (a->args[1]->isConstant() || a->args[2]->isConstant()))
      return ite(a->args[0], equal(a->args[1], b), equal(a->args[2], b));
  }
  if (a->width == 1 && (kind == Kind::And || kind == Kind::Or))
    if (Term simpler = simplifyLogic(kind, a, b))
      return simpler;
  return intern(kind, isComparison ? 1 : a->width, {a, b}, 0);
}

Term Terms::simplifyBytes(Kind kind, unsigned width, ArrayRef<Term> args) {
  Term bytes = args[0];
  if (kind == Kind::Shift) {
    if (args[1]->is(0))
      return bytes;
    if (bytes->kind == Kind::Shift)
      return shift(bytes->args[0], add(bytes->args[1], args[1]));
    if (bytes->kind == Kind::Splat && args[1]->isConstant() &&
        bytes->args[0]->isConstant())
      return make(
          Kind::Splat, kBytes,
          index(llvm::rotr(bytes->args[0]->payload,
                           static_cast<int>(args[1]->payload % 8) * 8)));
  }
  if (kind == Kind::Window && bytes->kind == Kind::Patch &&
      bytes->args[1]->is(0) && bytes->args[2] == args[1])
    return window(bytes->args[3], args[1]);
  if (kind == Kind::Load && bytes->kind == Kind::Splat)
    return resize(bytes->args[0], width);
  return intern(kind, width, args, 0);
}

Term Terms::make(Kind kind, unsigned width, ArrayRef<Term> args,
                 uint64_t payload) {
  if (!args.empty() && llvm::all_of(args, std::mem_fn(&TermNode::isConstant)))
    if (Term folded = foldConstants(kind, width, args))
      return folded;
  if (kind == Kind::Ite)
    return simplifyIte(args[0], args[1], args[2]);
  if (kind >= Kind::Eq && kind <= Kind::AShr)
    return simplifyBinary(kind, args[0], args[1]);
  if (kind >= Kind::Shift && kind <= Kind::Load)
    return simplifyBytes(kind, width, args);
  if (kind == Kind::Exit && args[0]->level < payload)
    return args[0];
  if (kind >= Kind::Trunc && kind <= Kind::SExt) {
    Term a = args[0];
    if (a->kind == Kind::Ite &&
        (a->args[1]->isConstant() || a->args[2]->isConstant()))
      return ite(a->args[0], make(kind, width, a->args[1]),
                 make(kind, width, a->args[2]));
    if (a->width == 1)
      return ite(a, constant(width, kind == Kind::SExt ? ~uint64_t{0} : 1),
                 constant(width, 0));
  }
  return intern(kind, width, args, payload);
}

} // namespace weir::prover
