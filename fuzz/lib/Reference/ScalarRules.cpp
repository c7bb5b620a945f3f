// Arithmetic, on scalars and on each element of tensors.

#include "Reference/Evaluator.h"

#include "mlir/IR/TypeUtilities.h"

namespace weir::fuzz::reference {

using Numbers = ArrayRef<APInt>;
using Formula = std::function<std::optional<APInt>(Operation *, Numbers)>;

/// A scalar operand goes with each element. A formula gives nothing where it
/// is undefined.
static Rule forEachElement(const Formula &formula) {
  return [formula](Evaluator &evaluator, Operation *op) {
    Data operands = evaluator.get(op->getOperands());
    Tensor result = operands.back().tensor;
    result.elementType = getElementTypeOrSelf(op->getResult(0));
    for (const Datum &operand : operands)
      if (!operand.tensor.elementType || !getBitWidth(result.elementType))
        return evaluator.giveUp("arithmetic on what is no number");
      else if (!operand.tensor.isScalar && operand.tensor.shape != result.shape)
        return evaluator.fail("operands differ in shape");
    for (auto [index, element] : llvm::enumerate(result.elements)) {
      SmallVector<APInt, 3> numbers;
      for (const Datum &operand : operands)
        if (const Tensor &tensor = operand.tensor;
            Element bits = tensor.elements[tensor.isScalar ? 0 : index])
          numbers.emplace_back(getBitWidth(tensor.elementType), *bits);
      element.reset();
      if (numbers.size() < operands.size())
        continue;
      std::optional<APInt> number = formula(op, numbers);
      if (!number)
        return evaluator.fail(op->getName().getStringRef() + " is undefined");
      element = number->getZExtValue();
    }
    evaluator.set(op->getResult(0), {result});
  };
}

static Type getResultType(Operation *op) {
  return getElementTypeOrSelf(op->getResult(0));
}

static APFloat toFloat(Operation *op, const APInt &bits) {
  return {cast<FloatType>(getElementTypeOrSelf(op->getOperand(0)))
              .getFloatSemantics(),
          bits};
}

static void addIntegerRules(Rules &rules) {
  using Number = const APInt &;
  auto binary = [&](StringRef name, APInt (*compute)(Number, Number),
                    bool (*isDefined)(Number, Number) = nullptr) {
    rules[name] = forEachElement([=](Operation *, Numbers x) {
      return !isDefined || isDefined(x[0], x[1])
                 ? std::optional(compute(x[0], x[1]))
                 : std::nullopt;
    });
  };
  auto divides = [](Number, Number b) { return !b.isZero(); };
  auto shifts = [](Number a, Number b) { return b.ult(a.getBitWidth()); };
  binary("arith.addi", [](Number a, Number b) { return a + b; });
  binary("arith.subi", [](Number a, Number b) { return a - b; });
  binary("arith.muli", [](Number a, Number b) { return a * b; });
  binary("arith.andi", [](Number a, Number b) { return a & b; });
  binary("arith.ori", [](Number a, Number b) { return a | b; });
  binary("arith.xori", [](Number a, Number b) { return a ^ b; });
  binary("arith.maxsi", [](Number a, Number b) { return a.sgt(b) ? a : b; });
  binary("arith.minsi", [](Number a, Number b) { return a.slt(b) ? a : b; });
  binary("arith.maxui", [](Number a, Number b) { return a.ugt(b) ? a : b; });
  binary("arith.minui", [](Number a, Number b) { return a.ult(b) ? a : b; });
  binary("arith.divui", [](Number a, Number b) { return a.udiv(b); }, divides);
  binary("arith.divsi", [](Number a, Number b) { return a.sdiv(b); }, divides);
  binary("arith.remui", [](Number a, Number b) { return a.urem(b); }, divides);
  binary("arith.remsi", [](Number a, Number b) { return a.srem(b); }, divides);
  binary("arith.shli", [](Number a, Number b) { return a.shl(b); }, shifts);
  binary("arith.shrui", [](Number a, Number b) { return a.lshr(b); }, shifts);
  binary("arith.shrsi", [](Number a, Number b) { return a.ashr(b); }, shifts);
  binary("util.align", [](Number a, Number b) { return (a + b - 1) & -b; });
  rules["arith.cmpi"] = forEachElement([](Operation *op, Numbers x) {
    return APInt(1, arith::applyCmpPredicate(
                        cast<arith::CmpIOp>(op).getPredicate(), x[0], x[1]));
  });
  for (StringRef name : {"arith.extsi", "arith.index_cast"})
    rules[name] = forEachElement([](Operation *op, Numbers x) {
      return x[0].sextOrTrunc(getBitWidth(getResultType(op)));
    });
  for (StringRef name :
       {"arith.extui", "arith.trunci", "arith.index_castui", "arith.bitcast"})
    rules[name] = forEachElement([](Operation *op, Numbers x) {
      return x[0].zextOrTrunc(getBitWidth(getResultType(op)));
    });
}

static void addFloatRules(Rules &rules) {
  using Number = const APFloat &;
  auto binary = [&](StringRef name, APFloat (*compute)(Number, Number)) {
    rules[name] = forEachElement([=](Operation *op, Numbers x) {
      return compute(toFloat(op, x[0]), toFloat(op, x[1])).bitcastToAPInt();
    });
  };
  binary("arith.addf", [](Number a, Number b) { return a + b; });
  binary("arith.subf", [](Number a, Number b) { return a - b; });
  binary("arith.mulf", [](Number a, Number b) { return a * b; });
  binary("arith.maximumf", llvm::maximum);
  binary("arith.minimumf", llvm::minimum);
  rules["arith.negf"] = forEachElement([](Operation *op, Numbers x) {
    return neg(toFloat(op, x[0])).bitcastToAPInt();
  });
  rules["arith.cmpf"] = forEachElement([](Operation *op, Numbers x) {
    return APInt(
        1, arith::applyCmpPredicate(cast<arith::CmpFOp>(op).getPredicate(),
                                    toFloat(op, x[0]), toFloat(op, x[1])));
  });
  rules["arith.sitofp"] = forEachElement([](Operation *op, Numbers x) {
    APFloat real(cast<FloatType>(getResultType(op)).getFloatSemantics());
    real.convertFromAPInt(x[0], /*IsSigned=*/true,
                          APFloat::rmNearestTiesToEven);
    return real.bitcastToAPInt();
  });
}

static void select(Evaluator &evaluator, Operation *op) {
  static const Rule ofElements = forEachElement(
      [](Operation *, Numbers x) { return x[0].isOne() ? x[1] : x[2]; });
  if (isa<TensorType>(op->getOperand(0).getType()))
    return ofElements(evaluator, op);
  Value chosen =
      op->getOperand(evaluator.getInteger(op->getOperand(0)) ? 1 : 2);
  evaluator.set(op->getResult(0), evaluator.get(chosen));
}

/// `choose` picks one of the map's results.
static Rule applyMap(int64_t (*choose)(ArrayRef<int64_t>)) {
  return [choose](Evaluator &evaluator, Operation *op) {
    Builder builder(op);
    SmallVector<Attribute> operands, folded;
    for (int64_t number : evaluator.getIntegers(op->getOperands()))
      operands.push_back(builder.getIndexAttr(number));
    if (failed(getAttribute<AffineMapAttr>(op, "map").getValue().constantFold(
            operands, folded)))
      return evaluator.fail("an affine map is undefined");
    evaluator.setInteger(op->getResult(0),
                         choose(llvm::map_to_vector(folded, [](Attribute one) {
                           return cast<IntegerAttr>(one).getInt();
                         })));
  };
}

static void makeConstant(Evaluator &evaluator, Operation *op) {
  if (std::optional<Tensor> tensor = getTensor(findAttribute(op, "value")))
    evaluator.set(op->getResult(0), {*tensor});
  else
    evaluator.giveUp("a constant is large, or not in the program's text");
}

void addScalarRules(Rules &rules) {
  addIntegerRules(rules);
  addFloatRules(rules);
  rules["arith.select"] = select;
  rules["affine.apply"] = rules["affine.min"] =
      applyMap([](ArrayRef<int64_t> all) { return *llvm::min_element(all); });
  rules["affine.max"] =
      applyMap([](ArrayRef<int64_t> all) { return *llvm::max_element(all); });
  for (StringRef name :
       {"arith.constant", "flow.tensor.constant", "util.unfoldable_constant"})
    rules[name] = makeConstant;
}

} // namespace weir::fuzz::reference
