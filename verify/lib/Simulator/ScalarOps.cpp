// Arithmetic. It is computed here and not by MLIR's folders, which are among
// the things under test. Only math ops are left to them.

#include "Functions/TensorOps.h"
#include "Simulator/Machine.h"

#include "Dialect/Util/UtilOps.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/APSInt.h"

namespace weir::sim {

using namespace arith;

namespace {
/// The operands of a scalar op, and the ways in which it can go wrong.
struct Operands {
  const APInt &operator[](size_t number) const { return data[number].bits; }
  APFloat real(size_t number) const {
    auto type = cast<FloatType>(op->getOperand(number).getType());
    return APFloat(type.getFloatSemantics(), (*this)[number]);
  }
  unsigned resultWidth() const { return getWidth(op->getResult(0).getType()); }
  const llvm::fltSemantics &resultFormat() const {
    return cast<FloatType>(op->getResult(0).getType()).getFloatSemantics();
  }
  /// Makes the result poison if it breaks what the op's flags promise.
  void checkWrap(bool wrapsSigned, bool wrapsUnsigned) {
    auto flags = cast<ArithIntegerOverflowFlagsInterface>(op);
    isPoison |= (wrapsSigned && flags.hasNoSignedWrap()) ||
                (wrapsUnsigned && flags.hasNoUnsignedWrap());
  }
  void checkExact(bool isExact) {
    isPoison |= !isExact && op->hasAttr("isExact");
  }

  Operation *op;
  Data data;
  bool isPoison = false, isUndefined = false;
  /// For an op with two results.
  APInt second = APInt();
};
} // namespace

static constexpr auto kNearest = APFloat::rmNearestTiesToEven;

static bool isScalarOp(Operation *op) {
  auto isScalar = [](Type type) { return type.isIntOrIndexOrFloat(); };
  return llvm::all_of(op->getOperandTypes(), isScalar) &&
         llvm::all_of(op->getResultTypes(), isScalar);
}

static APInt toBits(APInt value) { return value; }
static APInt toBits(bool value) { return APInt(1, value); }
static APInt toBits(const APFloat &value) { return value.bitcastToAPInt(); }

/// Sets the results of `op`, which inherit poison and sources from `operands`.
static void finish(Machine &machine, Operands &operands, APInt bits) {
  if (operands.isUndefined)
    return machine.stop(Cause::UndefinedOperation,
                        "divides by zero, or overflows");
  Datum result(std::move(bits));
  result.isPoison = operands.isPoison;
  for (const Datum &operand : operands.data) {
    result.isPoison |= operand.isPoison;
    result.source = result.source ? result.source : operand.source;
  }
  machine.set(operands.op->getResult(0), result);
  if (operands.op->getNumResults() == 2) {
    result.bits = operands.second;
    machine.set(operands.op->getResult(1), result);
  }
}

template <auto Function>
static void compute(Machine &machine, Operation *op) {
  if (!isScalarOp(op))
    return runPureOp(machine, op);
  Operands operands{op, machine.get(op->getOperands())};
  finish(machine, operands, toBits(Function(operands)));
}

using Checked = APInt (APInt::*)(const APInt &, bool &) const;

template <Checked Signed, Checked Unsigned>
static APInt wrapping(Operands &x) {
  bool wrapsSigned, wrapsUnsigned;
  (void)(x[0].*Signed)(x[1], wrapsSigned);
  APInt result = (x[0].*Unsigned)(x[1], wrapsUnsigned);
  x.checkWrap(wrapsSigned, wrapsUnsigned);
  return result;
}

static APInt shiftLeft(Operands &x) {
  x.isPoison = x[1].uge(x[0].getBitWidth());
  APInt result = x[0].shl(x[1]);
  x.checkWrap(result.ashr(x[1]) != x[0], result.lshr(x[1]) != x[0]);
  return result;
}

template <bool IsSigned>
static APInt shiftRight(Operands &x) {
  x.isPoison = x[1].uge(x[0].getBitWidth());
  x.checkExact(x[1].ule(x[0].countr_zero()));
  return IsSigned ? x[0].ashr(x[1]) : x[0].lshr(x[1]);
}

template <bool IsSigned, APInt::Rounding Rounding>
static APInt divide(Operands &x) {
  x.isUndefined = x[1].isZero() || x.data[1].isPoison ||
                  (IsSigned && x[0].isMinSignedValue() && x[1].isAllOnes());
  if (x.isUndefined)
    return x[0];
  x.checkExact((IsSigned ? x[0].srem(x[1]) : x[0].urem(x[1])).isZero());
  return IsSigned ? llvm::APIntOps::RoundingSDiv(x[0], x[1], Rounding)
                  : llvm::APIntOps::RoundingUDiv(x[0], x[1], Rounding);
}

template <bool IsSigned>
static APInt remainder(Operands &x) {
  x.isUndefined = x[1].isZero() || x.data[1].isPoison;
  return x.isUndefined ? x[0] : IsSigned ? x[0].srem(x[1]) : x[0].urem(x[1]);
}

template <bool IsSigned>
static APInt multiplyExtended(Operands &x) {
  x.second = IsSigned ? llvm::APIntOps::mulhs(x[0], x[1])
                      : llvm::APIntOps::mulhu(x[0], x[1]);
  return x[0] * x[1];
}

static APInt addExtended(Operands &x) {
  APInt sum = x[0] + x[1];
  x.second = APInt(1, sum.ult(x[0]));
  return sum;
}

template <bool IsSigned>
static APInt resize(Operands &x) {
  return IsSigned ? x[0].sextOrTrunc(x.resultWidth())
                  : x[0].zextOrTrunc(x.resultWidth());
}

static APInt truncateInteger(Operands &x) {
  x.checkWrap(!x[0].isSignedIntN(x.resultWidth()),
              !x[0].isIntN(x.resultWidth()));
  return x[0].trunc(x.resultWidth());
}

template <bool IsSigned>
static APFloat integerToFloat(Operands &x) {
  APFloat result(x.resultFormat());
  result.convertFromAPInt(x[0], IsSigned, kNearest);
  return result;
}

template <bool IsSigned>
static APInt floatToInteger(Operands &x) {
  llvm::APSInt result(x.resultWidth(), !IsSigned);
  bool isExact;
  x.isPoison = x.real(0).convertToInteger(result, APFloat::rmTowardZero,
                                          &isExact) == APFloat::opInvalidOp;
  return result;
}

static APFloat convertFloat(Operands &x) {
  // In the order of arith's enumeration.
  static constexpr llvm::RoundingMode kModes[] = {
      kNearest, APFloat::rmTowardNegative, APFloat::rmTowardPositive,
      APFloat::rmTowardZero, APFloat::rmNearestTiesToAway};
  auto mode = kNearest;
  if (auto op = dyn_cast<TruncFOp>(x.op); op && op.getRoundingmode())
    mode = kModes[static_cast<unsigned>(*op.getRoundingmode())];
  APFloat result = x.real(0);
  bool losesInfo;
  result.convert(x.resultFormat(), mode, &losesInfo);
  return result;
}

static APFloat floatRemainder(Operands &x) {
  APFloat result = x.real(0);
  result.mod(x.real(1));
  return result;
}

static void runConstant(Machine &machine, Operation *op) {
  auto constant = dyn_cast<ConstantOp>(op);
  Attribute value = constant ? constant.getValue()
                             : cast<util::UnfoldableConstantOp>(op).getValue();
  Value result = op->getResult(0);
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return machine.set(result, Datum(integer.getValue()));
  if (auto real = dyn_cast<FloatAttr>(value))
    return machine.set(result, Datum(toBits(real.getValue())));
  APInt hash(64, machine.program.hashAttribute(value));
  machine.set(result, Datum(hash.zextOrTrunc(getWidth(result.getType()))));
}

static void runSelect(Machine &machine, SelectOp op) {
  if (!op.getCondition().getType().isInteger(1))
    return runPureOp(machine, op);
  Datum condition = machine.get(op.getCondition());
  if (condition.isPoison && !op.getType().isIntOrIndexOrFloat())
    return machine.stop(Cause::UndefinedOperation, "uses a poison value");
  Datum result = machine.get(op->getOperand(condition.bits.isZero() ? 2 : 1));
  result.isPoison |= condition.isPoison;
  machine.set(op, std::move(result));
}

static void runPoison(Machine &machine, ub::PoisonOp op) {
  Datum result(APInt(getWidth(op.getType()), 0));
  result.isPoison = true;
  machine.set(op, std::move(result));
}

/// A complex number is its real part, with its imaginary part above that.
static void runComplexCreate(Machine &machine, complex::CreateOp op) {
  Operands operands{op, machine.get(op->getOperands())};
  finish(machine, operands, operands[1].concat(operands[0]));
}

static void runComplexConstant(Machine &machine, complex::ConstantOp op) {
  auto getPart = [&](size_t number) {
    auto real = dyn_cast<FloatAttr>(op.getValue()[number]);
    return real ? toBits(real.getValue())
                : cast<IntegerAttr>(op.getValue()[number]).getValue();
  };
  machine.set(op, Datum(getPart(1).concat(getPart(0))));
}

template <unsigned Part>
static void runComplexPart(Machine &machine, Operation *op) {
  Operands operands{op, machine.get(op->getOperands())};
  unsigned width = operands.resultWidth();
  finish(machine, operands, operands[0].extractBits(width, Part * width));
}

/// The value of a math or affine op, if MLIR can work it out.
static std::optional<APInt> fold(const Operands &x) {
  StringRef name = x.op->getName().getStringRef();
  bool isAffine =
      name == "affine.apply" || name == "affine.min" || name == "affine.max";
  if (!(isAffine || name.starts_with("math.")) || x.op->getNumResults() != 1 ||
      !isScalarOp(x.op))
    return std::nullopt;
  SmallVector<Attribute> constants;
  for (auto [number, type] : llvm::enumerate(x.op->getOperandTypes()))
    constants.push_back(isa<FloatType>(type)
                            ? Attribute(FloatAttr::get(type, x.real(number)))
                            : IntegerAttr::get(type, x[number]));
  if (isAffine) {
    // The ops' own folders would rewrite them in place.
    SmallVector<Attribute> values;
    AffineMap map = x.op->getAttrOfType<AffineMapAttr>("map").getValue();
    if (failed(map.constantFold(constants, values)) || values.empty())
      return std::nullopt;
    auto getInt = [](Attribute a) { return cast<IntegerAttr>(a).getInt(); };
    auto [least, most] = std::ranges::minmax(values, {}, getInt);
    return cast<IntegerAttr>(name == "affine.max" ? most : least).getValue();
  }
  SmallVector<OpFoldResult> folded;
  if (failed(x.op->fold(constants, folded)) || folded.size() != 1)
    return std::nullopt;
  auto value = dyn_cast<Attribute>(folded.front());
  if (auto integer = dyn_cast_if_present<IntegerAttr>(value))
    return integer.getValue();
  if (auto real = dyn_cast_if_present<FloatAttr>(value))
    return toBits(real.getValue());
  return std::nullopt;
}

void runPureOp(Machine &machine, Operation *op) {
  Operands operands{op, machine.get(op->getOperands())};
  if (std::optional<APInt> bits = fold(operands))
    return finish(machine, operands, *bits);
  Hash hash = mix(hashName(op), machine.program.hashAttributes(op));
  bool isPoison = false;
  for (auto [datum, type] : llvm::zip(operands.data, op->getOperandTypes())) {
    isPoison |= std::exchange(datum.isPoison, false);
    hash = mix(hash, machine.hashScalar(datum, type));
  }
  if (op->getNumRegions()) {
    RegionOutline outline = outlineRegions(op);
    hash = mix(hash, machine.program.hashAttribute(outline.shape));
    for (Value value : outline.captured)
      hash = mix(hash, machine.hashScalar(value));
  }
  for (OpResult result : op->getResults()) {
    Type type = result.getType();
    Hash key = mix(hash, result.getResultNumber());
    Datum datum = machine.invent(type, key);
    // An index may be a size or a bound, so it stays small.
    if (type.isIntOrFloat())
      datum.bits = APInt(64, key).zextOrTrunc(getWidth(type));
    datum.isPoison = isPoison;
    datum.isMadeUp = true;
    machine.set(result, std::move(datum));
  }
}

template <typename Op, auto Function>
static void define(Semantics &semantics) {
  semantics.addAll<compute<Function>, Op>();
}

static void addIntegerOps(Semantics &s) {
  using enum APInt::Rounding;
  namespace ops = llvm::APIntOps;
  define<AddIOp, wrapping<&APInt::sadd_ov, &APInt::uadd_ov>>(s);
  define<SubIOp, wrapping<&APInt::ssub_ov, &APInt::usub_ov>>(s);
  define<MulIOp, wrapping<&APInt::smul_ov, &APInt::umul_ov>>(s);
  define<AddUIExtendedOp, addExtended>(s);
  define<MulSIExtendedOp, multiplyExtended<true>>(s);
  define<MulUIExtendedOp, multiplyExtended<false>>(s);
  define<DivSIOp, divide<true, TOWARD_ZERO>>(s);
  define<DivUIOp, divide<false, TOWARD_ZERO>>(s);
  define<CeilDivSIOp, divide<true, UP>>(s);
  define<CeilDivUIOp, divide<false, UP>>(s);
  define<FloorDivSIOp, divide<true, DOWN>>(s);
  define<RemSIOp, remainder<true>>(s);
  define<RemUIOp, remainder<false>>(s);
  define<ShLIOp, shiftLeft>(s);
  define<ShRSIOp, shiftRight<true>>(s);
  define<ShRUIOp, shiftRight<false>>(s);
  define<AndIOp, [](Operands &x) { return x[0] & x[1]; }>(s);
  define<OrIOp, [](Operands &x) { return x[0] | x[1]; }>(s);
  define<XOrIOp, [](Operands &x) { return x[0] ^ x[1]; }>(s);
  define<MinSIOp, [](Operands &x) { return ops::smin(x[0], x[1]); }>(s);
  define<MaxSIOp, [](Operands &x) { return ops::smax(x[0], x[1]); }>(s);
  define<MinUIOp, [](Operands &x) { return ops::umin(x[0], x[1]); }>(s);
  define<MaxUIOp, [](Operands &x) { return ops::umax(x[0], x[1]); }>(s);
  define<CmpIOp, [](Operands &x) {
    return applyCmpPredicate(cast<CmpIOp>(x.op).getPredicate(), x[0], x[1]);
  }>(s);
  define<util::AlignOp,
         [](Operands &x) { return (x[0] + x[1] - 1) & ~(x[1] - 1); }>(s);
  define<TruncIOp, truncateInteger>(s);
  s.addAll<compute<resize<true>>, ExtSIOp, IndexCastOp>();
  s.addAll<compute<resize<false>>, ExtUIOp, IndexCastUIOp, BitcastOp>();
}

static void addFloatOps(Semantics &s) {
  define<AddFOp, [](Operands &x) { return x.real(0) + x.real(1); }>(s);
  define<SubFOp, [](Operands &x) { return x.real(0) - x.real(1); }>(s);
  define<MulFOp, [](Operands &x) { return x.real(0) * x.real(1); }>(s);
  define<DivFOp, [](Operands &x) { return x.real(0) / x.real(1); }>(s);
  define<NegFOp, [](Operands &x) { return -x.real(0); }>(s);
  define<RemFOp, floatRemainder>(s);
  define<MinimumFOp, [](Operands &x) { return minimum(x.real(0), x.real(1)); }>(
      s);
  define<MaximumFOp, [](Operands &x) { return maximum(x.real(0), x.real(1)); }>(
      s);
  define<MinNumFOp, [](Operands &x) { return minnum(x.real(0), x.real(1)); }>(
      s);
  define<MaxNumFOp, [](Operands &x) { return maxnum(x.real(0), x.real(1)); }>(
      s);
  define<CmpFOp, [](Operands &x) {
    return applyCmpPredicate(cast<CmpFOp>(x.op).getPredicate(), x.real(0),
                             x.real(1));
  }>(s);
  define<SIToFPOp, integerToFloat<true>>(s);
  define<UIToFPOp, integerToFloat<false>>(s);
  define<FPToSIOp, floatToInteger<true>>(s);
  define<FPToUIOp, floatToInteger<false>>(s);
  s.addAll<compute<convertFloat>, ExtFOp, TruncFOp>();
}

void addScalarOps(Semantics &semantics) {
  addIntegerOps(semantics);
  addFloatOps(semantics);
  semantics.addAll<runConstant, ConstantOp, util::UnfoldableConstantOp>();
  semantics.add<SelectOp, runSelect>();
  semantics.add<complex::CreateOp, runComplexCreate>();
  semantics.add<complex::ConstantOp, runComplexConstant>();
  semantics.addAll<runComplexPart<0>, complex::ReOp, complex::BitcastOp>();
  semantics.addAll<runComplexPart<1>, complex::ImOp>();
  semantics.add<ub::PoisonOp, runPoison>();
}

} // namespace weir::sim
