// Integer arithmetic is exact. Floating point, and any other op without
// effects, is an unknown function of its operands.

#include "Dialect/Util/UtilOps.h"
#include "Prover/Executor.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir::prover {

Term Executor::getConstant(Attribute value, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(value);
      integer && hasExactBits(type))
    return terms.constant(getWidth(type), integer.getValue().getLimitedValue());
  if (auto number = dyn_cast<FloatAttr>(value); number && hasExactBits(type))
    return terms.constant(getWidth(type),
                          number.getValue().bitcastToAPInt().getLimitedValue());
  return terms.make(Kind::Apply, getWidth(type), {},
                    terms.getName("constant", value.getAsOpaquePointer()));
}

uint64_t Executor::getFunctionName(Operation *op) {
  NamedAttrList attributes(op->getAttrDictionary());
  for (StringRef layout : {"operandSegmentSizes", "tied_operands", "affinity"})
    attributes.erase(layout);
  if (!op->isRegistered())
    if (Attribute properties = op->getPropertiesAsAttribute())
      attributes.set("properties", properties);
  // The types of waits do not count, since a scheduler may add some.
  auto isData = [](Type type) { return !isMoment(type) && !isStorage(type); };
  auto type = FunctionType::get(
      op->getContext(), llvm::filter_to_vector(op->getOperandTypes(), isData),
      llvm::filter_to_vector(op->getResultTypes(), isData));
  return terms.getName(
      op->getName().getStringRef(),
      attributes.getDictionary(op->getContext()).getAsOpaquePointer(),
      type.getAsOpaquePointer());
}

static std::optional<Kind> getBinaryKind(Operation *op) {
  auto is = [](Kind kind) { return [kind](Operation *) { return kind; }; };
  return TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case<arith::AddIOp>(is(Kind::Add))
      .Case<arith::SubIOp>(is(Kind::Sub))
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
  unsigned width = getWidth(op->getResult(0).getType());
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
      .Case([&](util::AlignOp) {
        Term mask = terms.add(b, terms.constant(width, ~uint64_t{0}));
        return terms.binary(
            Kind::And, terms.add(a, mask),
            terms.binary(Kind::Xor, mask, terms.constant(width, ~uint64_t{0})));
      })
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
  return terms.apply(isSigned ? "no signed overflow" : "no unsigned overflow",
                     1, {a->id < b->id ? a : b, a->id < b->id ? b : a});
}

bool Executor::runArithmetic(Operation *op) {
  if (Attribute value; isa<arith::ConstantOp, util::UnfoldableConstantOp>(op) &&
                       !isStorage(op->getResult(0).getType()) &&
                       (value = *op->getInherentAttr("value"))) {
    set(op->getResult(0), getConstant(value, op->getResult(0).getType()));
    return true;
  }
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select && select.getCondition().getType().isInteger(1)) {
    set(select,
        heap.merge(getTerm(select.getCondition()), get(select.getTrueValue()),
                   get(select.getFalseValue()), getOrigin(op)));
    return true;
  }
  if (isa<util::AssumeIntOp, util::OptimizationBarrierOp>(op)) {
    set(op->getResults(), get(op->getOperands()));
    return true;
  }
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      !llvm::all_of(op->getOperandTypes(), hasExactBits) ||
      !hasExactBits(op->getResult(0).getType()))
    return false;
  Term a = getTerm(op->getOperands().front()),
       b = getTerm(op->getOperands().back());
  Term result = computeInteger(terms, op, a, b);
  if (!result)
    return false;
  set(op->getResult(0), result);

  if (isa<arith::DivUIOp, arith::DivSIOp, arith::RemUIOp, arith::RemSIOp,
          arith::CeilDivUIOp, arith::CeilDivSIOp, arith::FloorDivSIOp>(op))
    require(op, "the divisor is zero", b,
            terms.negate(terms.equal(b, terms.constant(b->width, 0))));
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    for (bool isSigned : {false, true})
      if (isSigned ? flagged.hasNoSignedWrap() : flagged.hasNoUnsignedWrap()) {
        Term fits = hasNoOverflow(terms, op, a, b, result, isSigned);
        require(op, "the result overflows", fits, fits);
      }
  return true;
}

LogicalResult Executor::runPure(Operation *op) {
  if (op->hasAttr(Bodies::kFiller)) {
    Type type = op->getResult(0).getType();
    set(op->getResult(0),
        isMoment(type) ? Sym()
        : isStorage(type)
            ? Sym(createStorage(getOrigin(op), terms.splat(terms.index(0)),
                                terms.index(0)))
            : Sym(terms.constant(getWidth(type), 0)));
    return success();
  }
  SmallVector<Term> operands;
  for (Value operand : op->getOperands()) {
    const Sym &sym = get(operand);
    if (isMoment(operand.getType()))
      return giveUp(op, "it has no model");
    // An op without effects cannot see contents, except those that are
    // constant.
    if (!sym.term && isa<util::BufferType>(operand.getType()))
      addObservation(sym, operand.getType(), operands);
    else if (!sym.term && !isa<util::CmpEqOp, util::CmpNeOp>(op))
      operands.append({sym.ref.shape, sym.ref.size});
    else if (sym.term)
      operands.push_back(getTerm(operand));
    else
      return giveUp(op, "comparing storage has no model");
  }
  uint64_t name = getFunctionName(op);
  for (OpResult result : op->getResults()) {
    if (isMoment(result.getType()) || isStorage(result.getType()))
      return giveUp(op, "it has no model");
    operands.push_back(terms.index(result.getResultNumber()));
    set(result,
        terms.make(Kind::Apply, getWidth(result.getType()), operands, name));
    operands.pop_back();
  }
  return success();
}

LogicalResult Executor::runMemRefOp(Operation *op) {
  auto access = [&](auto op, auto run) -> LogicalResult {
    MemRefType type = op.getMemRefType();
    if (!type.getLayout().isIdentity() ||
        !hasExactBits(type.getElementType()) ||
        (type.getRank() &&
         ShapedType::isDynamicShape(type.getShape().drop_front())))
      return giveUp(op, "this kind of memref has no model");
    Term offset = terms.index(0);
    for (auto [extent, index] :
         llvm::zip_equal(type.getShape(), op.getIndices()))
      offset = terms.add(terms.binary(Kind::Mul, offset, terms.index(extent)),
                         getTerm(index));
    unsigned bytes = llvm::divideCeil(getWidth(type.getElementType()), 8);
    return run(terms.binary(Kind::Mul, offset, terms.index(bytes)));
  };
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return access(
        load, [&](Term at) { return loadScalar(op, load.getMemRef(), at); });
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return access(store, [&](Term at) {
      return storeScalar(op, store.getMemRef(), at, store.getValue());
    });
  if (isa<memref::AllocOp, memref::AllocaOp>(op) && op->getNumOperands() == 0) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    unsigned bytes = llvm::divideCeil(getWidth(type.getElementType()), 8);
    set(op->getResult(0),
        createStorage(getOrigin(op), terms.apply("undefined", kBytes),
                      terms.index(type.getNumElements() * bytes)));
    return success();
  }
  return giveUp(op, "it has no model");
}

} // namespace weir::prover
