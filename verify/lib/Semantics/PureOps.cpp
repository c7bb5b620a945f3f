#include "Semantics/PureOps.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/TensorOps.h"
#include "Semantics/Interpreter.h"

namespace weir::prover {

uint64_t takeOpName(Step &s, Operation *op) {
  // A scheduler may add waits, and a lifetime changes nothing.
  auto isData = [](Type type) {
    return !classify(type).isMoment() && !isa<stream::ResourceType>(type);
  };
  auto type = FunctionType::get(
      op->getContext(), llvm::filter_to_vector(op->getOperandTypes(), isData),
      llvm::filter_to_vector(op->getResultTypes(), isData));
  Attribute segments = isa<TimelineOpInterface, TimelineAwareOpInterface>(op)
                           ? nullptr
                           : op->getAttr("operandSegmentSizes");
  return s.terms.getName(
      std::to_string(s.takeName(op->getName().getStringRef())),
      type.getAsOpaquePointer(), segments.getAsOpaquePointer());
}

static bool dividesSafely(AffineMap map) {
  auto check = [](AffineExpr expr) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary || binary.getKind() == AffineExprKind::Add ||
        binary.getKind() == AffineExprKind::Mul)
      return WalkResult::advance();
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    return divisor && divisor.getValue() > 0 ? WalkResult::advance()
                                             : WalkResult::interrupt();
  };
  return llvm::none_of(map.getResults(), [&](AffineExpr expr) {
    return expr.walk(check).wasInterrupted();
  });
}

/// The verifier tries a map at the first and the last index. That is enough
/// only if its results never fall as an index grows.
static bool hasRisingMaps(Operation *op) {
  auto check = [](AffineExpr expr) {
    auto constant = dyn_cast<AffineConstantExpr>(expr);
    bool rises =
        constant
            ? constant.getValue() >= 0
            : llvm::is_contained({AffineExprKind::DimId, AffineExprKind::Add,
                                  AffineExprKind::Mul},
                                 expr.getKind());
    return rises ? WalkResult::advance() : WalkResult::interrupt();
  };
  bool allRise = true;
  outlineOp(op).walk([&](AffineMapAttr map) {
    for (AffineExpr result : map.getValue().getResults())
      allRise &= !result.walk(check).wasInterrupted();
  });
  return allRise;
}

/// The verifier lets an op that only renames or copies a tensor change its
/// size.
static bool keepsSize(Operation *op) {
  auto from = dyn_cast<RankedTensorType>(op->getOperand(0).getType()),
       to = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  return from && to && from.getNumElements() == to.getNumElements() &&
         from.getElementType() == to.getElementType();
}

/// With static shapes, the verifier has seen to it that these stay in bounds.
static bool isTotalOnTensors(Operation *op) {
  static constexpr StringLiteral kNames[] = {
      "flow.tensor.clone",
      "flow.tensor.constant",
      "flow.tensor.empty",
      "flow.tensor.reshape",
      "flow.tensor.splat",
      "iree_tensor_ext.compute_barrier.end",
      "iree_tensor_ext.compute_barrier.start",
      "linalg.broadcast",
      "linalg.fill",
      "linalg.generic",
      "linalg.matmul",
      "linalg.batch_matmul",
      "linalg.transpose",
      "tensor.collapse_shape",
      "tensor.concat",
      "tensor.empty",
      "tensor.expand_shape",
      "tensor.extract_slice",
      "tensor.insert_slice",
      "tensor.from_elements",
      "tensor.splat"};
  StringRef name = op->getName().getStringRef();
  auto isStatic = [&](Type type) {
    auto tensor = dyn_cast<TensorType>(type);
    return tensor ? tensor.hasStaticShape() : !type.isIndex();
  };
  if (!llvm::is_contained(kNames, name) ||
      !llvm::all_of(op->getOperandTypes(), isStatic) ||
      !llvm::all_of(op->getResultTypes(), isStatic) || !hasRisingMaps(op))
    return false;
  if ((name == "flow.tensor.clone" || name == "flow.tensor.reshape" ||
       name.contains("compute_barrier")) &&
      (op->getNumOperands() != 1 || !keepsSize(op)))
    return false;
  return llvm::all_of(op->getRegions(), [](Region &region) {
    return llvm::all_of(region.getOps(), [](Operation &inner) {
      StringRef name = inner.getName().getStringRef();
      return name == "linalg.yield" || name == "linalg.index" ||
             (!inner.getNumRegions() && isPure(&inner) && isTotal(&inner) &&
              !isa<util::AssumeIntOp>(inner));
    });
  });
}

// MLIR calls some ops speculatable that divide by zero.
bool isTotal(Operation *op) {
  if (classifyTensorOp(op) == TensorOp::Pure)
    return isTotalOnTensors(op);
  StringRef dialect = op->getName().getDialectNamespace();
  if (!isSpeculatable(op) || isDivision(op))
    return false;
  if (auto map = op->getAttrOfType<AffineMapAttr>("map"); dialect == "affine")
    return map && dividesSafely(map.getValue());
  return llvm::is_contained<std::initializer_list<StringRef>>(
             {"arith", "builtin", "hal", "math", "stream", "util"}, dialect) &&
         op->getName().getStringRef() != "math.ipowi";
}

/// Whether an op that has no row of its own can make poison.
static bool mayMakePoison(Operation *op) {
  auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  return isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp, arith::FPToSIOp,
             arith::FPToUIOp>(op) ||
         op->hasAttr("isExact") ||
         (flagged &&
          (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap())) ||
         (fast && fast.getFastMathFlagsAttr() &&
          fast.getFastMathFlagsAttr().getValue() != arith::FastMathFlags::none);
}

/// Any other op may give away the address or the bytes of a storage operand.
static bool onlyDescribesStorage(Operation *op) {
  return isa_and_present<hal::HALDialect, stream::StreamDialect,
                         util::UtilDialect>(op->getDialect()) &&
         !isa<util::CmpEqOp, util::CmpNeOp>(op);
}

void runPure(Step &s, Operation *op) {
  Terms &terms = s.terms;
  bool isArithmetic = op->hasTrait<OpTrait::Elementwise>();
  SmallVector<Term> inputs, withPoison;

  Term poison = terms.truth(false);
  for (OpOperand &operand : op->getOpOperands()) {
    bool isDivisor = isDivision(op) && operand.getOperandNumber() == 1;
    Sym sym = (isArithmetic || isSpeculatable(op)) && !isDivisor
                  ? s.value(operand)
                  : s.use(operand);
    ValueType type = classify(operand.get());
    poison = sym.poison ? terms.either(poison, sym.poison) : poison;
    withPoison.push_back(sym.poison ? sym.poison : terms.truth(false));
    if (type.isMoment() || (type.isStorage() && !onlyDescribesStorage(op)))
      return s.machine.giveUp("it has no model");
    // An op without effects cannot see contents, except those that are
    // constant.
    if (!type.isStorage() || isa<util::BufferType>(operand.get().getType()))
      s.machine.addObservation(sym, type, inputs);
    else
      inputs.append({sym.ref.shape, sym.ref.size});
  }
  if (op->getNumRegions()) {
    RegionOutline outline = outlineRegions(op);
    inputs.push_back(terms.index(
        terms.getName("regions", outline.shape.getAsOpaquePointer())));
    for (Value value : outline.captured) {
      Sym sym = s.interpreter.lookUp(value);
      if (!sym.term)
        return s.machine.giveUp("its regions use storage or a timepoint");
      inputs.push_back(sym.term);
      if (sym.poison)
        s.machine.require(Claim::NoPoison, terms.negate(sym.poison));
    }
  }
  // What an affinity leaves open, the enclosing ops decide.
  if (isa<AffinityOpInterface, hal::DeviceResolveOp>(op)) {
    Attribute own = s.attribute("affinity");
    inputs.push_back(terms.index(terms.getName(
        "device",
        (own ? own : s.interpreter.inheritedDevice).getAsOpaquePointer())));
  }
  Term call = terms.make(Kind::Apply, kIndexWidth, inputs, takeOpName(s, op));
  withPoison.push_back(call);
  if (!isTotal(op))
    s.machine.require(
        Claim::Arithmetic,
        terms.both(terms.apply("is defined", 1, call),
                   terms.implies(poison, terms.apply("is defined on poison", 1,
                                                     withPoison))));
  // An op that picks among its inputs may leave the poison behind.
  if (!isArithmetic || isa<arith::SelectOp>(op))
    poison = terms.both(poison, terms.apply("picks poison", 1, withPoison));
  if (mayMakePoison(op))

    poison = terms.either(poison, terms.apply("is poison", 1, call));
  for (OpResult result : op->getResults())
    if (ValueType type = classify(result); type.form == ValueType::Scalar)
      s.define(result,
               {terms.apply("result", type.width,
                            {call, terms.index(result.getResultNumber())}),
                poison->isFalse() ? nullptr : poison});
}

} // namespace weir::prover
