// Integer arithmetic is exact, poison included. Floating point, like any other
// op without effects, is an unknown function of its operands.

#include "Dialect/Util/UtilOps.h"
#include "Semantics/Restructure.h"
#include "Semantics/Step.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

namespace weir::prover {

static std::optional<Kind> getBinaryKind(Operation *op) {
  auto is = [](Kind kind) { return [kind](Operation *) { return kind; }; };
  return TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case<arith::AddIOp>(is(Kind::Add))
      .Case<util::AlignOp>(is(Kind::Align))
      .Case<arith::MulIOp>(is(Kind::Mul))
      .Case<arith::DivUIOp>(is(Kind::UDiv))
      .Case<arith::DivSIOp>(is(Kind::SDiv))
      .Case<arith::RemUIOp>(is(Kind::URem))
      .Case<arith::RemSIOp>(is(Kind::SRem))
      .Case<arith::AndIOp>(is(Kind::And))
      .Case<arith::OrIOp>(is(Kind::Or))
      .Case<arith::XOrIOp>(is(Kind::Xor))
      .Case<arith::ShLIOp>(is(Kind::Shl))
      .Case<arith::ShRUIOp>(is(Kind::LShr))
      .Case<arith::ShRSIOp>(is(Kind::AShr))
      .Default([](Operation *) { return std::nullopt; });
}

static Term compare(Terms &terms, arith::CmpIPredicate predicate, Term a,
                    Term b) {
  using enum arith::CmpIPredicate;
  Kind less = predicate >= ult ? Kind::Ult : Kind::Slt;
  if (predicate == eq || predicate == ne)
    return predicate == eq ? terms.equal(a, b)
                           : terms.negate(terms.equal(a, b));
  if (llvm::is_contained({sgt, sle, ugt, ule}, predicate))
    std::swap(a, b);
  Term isLess = terms.make(less, 1, {a, b});
  return llvm::is_contained({slt, sgt, ult, ugt}, predicate)
             ? isLess
             : terms.negate(isLess);
}

/// Division that rounds up or down, from the one that rounds towards zero.
static Term divideRounding(Terms &terms, Operation *op, Term a, Term b) {
  bool isSigned = !isa<arith::CeilDivUIOp>(op);
  bool roundsUp = !isa<arith::FloorDivSIOp>(op);
  Term zero = terms.constant(a->width, 0);
  Term quotient = terms.binary(isSigned ? Kind::SDiv : Kind::UDiv, a, b);
  Term isInexact = terms.negate(terms.equal(
      terms.binary(isSigned ? Kind::SRem : Kind::URem, a, b), zero));
  Term isNegative =
      isSigned ? terms.make(Kind::Slt, 1, {terms.binary(Kind::Xor, a, b), zero})
               : terms.truth(false);
  return terms.ite(
      terms.both(isInexact, roundsUp ? terms.negate(isNegative) : isNegative),
      terms.add(quotient,
                terms.constant(a->width, roundsUp ? 1 : ~uint64_t{0})),
      quotient);
}

static Term computeInteger(Terms &terms, Operation *op, Term a, Term b) {
  using enum arith::CmpIPredicate;
  if (std::optional<Kind> kind = getBinaryKind(op))
    return terms.binary(*kind, a, b);
  unsigned width = classify(op->getResult(0)).width;
  auto pick = [&](arith::CmpIPredicate predicate) {
    return [=, &terms](Operation *) {
      return terms.ite(compare(terms, predicate, a, b), a, b);
    };
  };
  return TypeSwitch<Operation *, Term>(op)
      .Case([&](arith::CmpIOp op) {
        return compare(terms, op.getPredicate(), a, b);
      })
      .Case<arith::MinSIOp>(pick(slt))
      .Case<arith::MinUIOp>(pick(ult))
      .Case<arith::MaxSIOp>(pick(sgt))
      .Case<arith::MaxUIOp>(pick(ugt))
      .Case<arith::ExtSIOp, arith::IndexCastOp>([&](Operation *) {
        return terms.resize(a, width, /*isSigned=*/true);
      })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp, arith::TruncIOp,
            arith::BitcastOp>(
          [&](Operation *) { return terms.resize(a, width); })
      .Case<arith::CeilDivUIOp, arith::CeilDivSIOp, arith::FloorDivSIOp>(
          [&](Operation *) { return divideRounding(terms, op, a, b); })
      .Case([&](arith::SubIOp) { return terms.subtract(a, b); })
      .Default([](Operation *) { return nullptr; });
}

/// Whether `op` gives the same as with no limit on the width.
static Term hasNoOverflow(Terms &terms, Operation *op, Term a, Term b,
                          Term result, bool isSigned) {
  Term zero = terms.constant(result->width, 0);
  Kind less = isSigned ? Kind::Slt : Kind::Ult;
  if (isa<arith::TruncIOp>(op))
    return terms.equal(terms.resize(result, a->width, isSigned), a);
  if (isa<arith::ShLIOp>(op))
    return terms.equal(
        terms.binary(isSigned ? Kind::AShr : Kind::LShr, result, b), a);
  Term isNegative = terms.make(less, 1, {b, zero});
  if (isa<arith::AddIOp>(op))
    return terms.equal(terms.make(less, 1, {result, a}), isNegative);
  if (isa<arith::SubIOp>(op))
    return terms.equal(terms.make(less, 1, {a, result}), isNegative);
  return terms.make(isSigned ? Kind::FitsSigned : Kind::FitsUnsigned, 1,
                    {a, b});
}

bool isDivision(Operation *op) {
  return isa<arith::DivUIOp, arith::DivSIOp, arith::RemUIOp, arith::RemSIOp,
             arith::CeilDivUIOp, arith::CeilDivSIOp, arith::FloorDivSIOp>(op);
}

static void requireDivisor(Step &s, Operation *op, const Sym &a, Term b) {
  Terms &terms = s.terms;
  unsigned width = b->width;
  s.scalar(op->getOpOperand(1));
  s.machine.require(Claim::Arithmetic,
                    terms.negate(terms.equal(b, terms.constant(width, 0))));
  if (isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
          arith::FloorDivSIOp>(op)) {
    Term mayBeLeast =
        terms.equal(a.term, terms.constant(width, uint64_t{1} << (width - 1)));
    if (a.poison)
      mayBeLeast = terms.either(mayBeLeast, a.poison);
    s.machine.require(
        Claim::Arithmetic,
        terms.negate(terms.both(
            mayBeLeast, terms.equal(b, terms.constant(width, ~uint64_t{0})))));
  }
}

/// Where `op` itself makes poison.
static Term getPoison(Step &s, Operation *op, Term a, Term b, Term result) {
  Terms &terms = s.terms;
  Term isValid = terms.truth(true);
  if (isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op))
    isValid = terms.less(terms.resize(b, kIndexWidth), terms.index(a->width));
  if (s.attribute("isExact"))
    isValid = terms.both(
        isValid,
        terms.equal(
            terms.binary(isDivision(op) ? Kind::Mul : Kind::Shl, result, b),
            a));
  if (auto flags =
          s.attribute<arith::IntegerOverflowFlagsAttr>("overflowFlags"))
    for (bool isSigned : {false, true})
      if (bitEnumContainsAny(flags.getValue(),
                             isSigned ? arith::IntegerOverflowFlags::nsw
                                      : arith::IntegerOverflowFlags::nuw))
        isValid = terms.both(isValid,
                             hasNoOverflow(terms, op, a, b, result, isSigned));
  return terms.negate(isValid);
}

Sym inheritPoison(Terms &terms, Term result, Term poison,
                  ArrayRef<Sym> operands) {
  for (const Sym &operand : operands)
    if (operand.poison)
      poison = terms.either(poison, operand.poison);
  return {result, poison->isFalse() ? nullptr : poison};
}

static void runInteger(Step &s, Operation *op) {
  auto isExact = [](Type type) { return classify(type).hasExactBits; };
  if (!llvm::all_of(op->getOperandTypes(), isExact) ||
      !isExact(op->getResult(0).getType()))
    return Table::get().pureRow(s, op);
  Syms operands = s.values(op->getOpOperands());
  Term a = operands.front().term, b = operands.back().term;
  s.attribute("predicate");
  Term result = computeInteger(s.terms, op, a, b);
  if (isDivision(op))
    requireDivisor(s, op, operands.front(), b);
  s.define(
      op->getResult(0),
      inheritPoison(s.terms, result, getPoison(s, op, a, b, result), operands));
}

static void runSelect(Step &s, arith::SelectOp op) {
  if (!op.getCondition().getType().isInteger(1))
    return Table::get().pureRow(s, op);
  OpOperand &operand = op.getConditionMutable();
  Sym condition = classify(op.getType()).form == ValueType::Scalar
                      ? s.value(operand)
                      : s.use(operand);
  Sym chosen =
      s.machine.select(condition.term, s.value(op.getTrueValueMutable()),
                       s.value(op.getFalseValueMutable()));
  if (condition.poison)
    chosen.poison = chosen.poison
                        ? s.terms.either(chosen.poison, condition.poison)
                        : condition.poison;
  s.define(op, chosen);
}

/// Each operand has a list of assumptions, and all hold at some one position.
static void runAssume(Step &s, util::AssumeIntOp op) {
  Terms &terms = s.terms;
  auto lists = llvm::to_vector(
      s.attribute<ArrayAttr>("assumptions").getAsRange<ArrayAttr>());
  if (!llvm::all_of(op.getResultTypes(),
                    [](Type type) { return classify(type).hasExactBits; }))
    return s.machine.giveUp("its operands are too wide");
  SmallVector<Term> values = s.scalars(op.getValues());
  size_t count = 1;
  for (ArrayAttr list : lists)
    count = std::max(count, list.size());
  Term holds = terms.truth(false);
  for (size_t position = 0; position < count; ++position) {
    Term all = terms.truth(true);
    for (auto [narrow, list] : llvm::zip_equal(values, lists)) {
      if (list.empty())
        continue;
      auto assumed = cast<util::IntAssumptionAttr>(
          list[std::min(position, list.size() - 1)]);
      Term value = terms.resize(narrow, kIndexWidth);
      if (auto least = assumed.getUmin())
        all = terms.both(all, terms.atMost(terms.index(*least), value));
      if (auto most = assumed.getUmax())
        all = terms.both(all, terms.atMost(value, terms.index(*most)));
      // Only zero is a multiple of zero.
      if (auto divisor = assumed.getUdiv(); divisor == 0U)
        all = terms.both(all, terms.equal(value, terms.index(0)));
      else if (divisor > 1U)
        all = terms.both(all, terms.equal(terms.binary(Kind::URem, value,
                                                       terms.index(*divisor)),
                                          terms.index(0)));
    }
    holds = terms.either(holds, all);
    // The other positions are most likely for other callers, and would only
    // make the condition too large to look into.
    if (count > 1 && terms.side == kAfter && s.machine.simplify(all)->isTrue())
      holds = terms.truth(true);
    if (holds->isTrue())
      break;
  }
  s.machine.require(Claim::Assumption, holds);
  for (auto [result, value] : llvm::zip_equal(op.getResults(), values))
    s.define(result, value);
}

static void runPoison(Step &s, ub::PoisonOp op) {
  s.waive("value", "all poison is alike");
  ValueType type = classify(op.getType());
  bool isFiller = prover::isFiller(op);

  Term zero = s.terms.constant(type.width, 0);
  if (type.form == ValueType::Scalar)
    s.define(op, {zero, isFiller ? nullptr : s.terms.truth(true)});
  else if (isFiller && type.isMoment())
    s.define(op, Sym());
  else if (isFiller)
    s.fresh(op, zero);
}

void addScalarOps(Table &table) {
  using namespace arith;
  table.add<AddIOp, SubIOp, MulIOp, DivUIOp, DivSIOp, RemUIOp, RemSIOp,
            CeilDivUIOp, CeilDivSIOp, FloorDivSIOp, AndIOp, OrIOp, XOrIOp,
            ShLIOp, ShRUIOp, ShRSIOp, CmpIOp, MinSIOp, MinUIOp, MaxSIOp,
            MaxUIOp, ExtSIOp, ExtUIOp, TruncIOp, IndexCastOp, IndexCastUIOp,
            BitcastOp, util::AlignOp>(runInteger);
  table.add<ConstantOp, util::UnfoldableConstantOp>([](Step &s, auto op) {
    if (classify(op.getType()).form == ValueType::Scalar)
      s.define(op,
               getConstantScalar(s.terms, s.attribute("value"), op.getType()));
  });
  table.add<SelectOp>(runSelect);
  table.add<util::AssumeIntOp>(runAssume);
  table.add<ub::PoisonOp>(runPoison);
}

} // namespace weir::prover
