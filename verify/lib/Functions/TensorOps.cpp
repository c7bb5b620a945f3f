#include "Functions/TensorOps.h"

namespace weir {

static bool isPlain(Type type) {
  return isa<TensorType, ComplexType>(type) || type.isIntOrIndexOrFloat();
}

TensorOp classifyTensorOp(Operation *op) {
  static constexpr StringLiteral kFamilies[] = {
      "flow.",   "hal.tensor.",      "iree_encoding.", "iree_linalg_ext.",
      "linalg.", "iree_tensor_ext.", "tensor."};
  StringRef name = op->getName().getStringRef();
  if (op->isRegistered() ||
      llvm::none_of(
          kFamilies,
          [&](StringRef family) { return name.starts_with(family); }) ||
      (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
       llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>)) ||
      name == "flow.call" || name.starts_with("flow.parameter."))
    return TensorOp::None;
  if (!op->getNumResults() || !llvm::all_of(op->getOperandTypes(), isPlain) ||
      !llvm::all_of(op->getResultTypes(), isPlain))
    return op->getNumRegions() ? TensorOp::None : TensorOp::Effect;
  // A name in a region could be that of a global or a callee.
  bool mayHaveEffect = false;
  for (Region &region : op->getRegions())
    region.walk([&](Operation *inner) {
      for (Attribute part : {Attribute(inner->getAttrDictionary()),
                             inner->getPropertiesAsAttribute()})
        if (part)
          part.walk([&](SymbolRefAttr) { mayHaveEffect = true; });
      mayHaveEffect |= isa<cf::AssertOp>(inner) ||
                       inner->getName().getStringRef() == "flow.tensor.trace";
    });
  return mayHaveEffect ? TensorOp::None : TensorOp::Pure;
}

Attribute outlineOp(Operation *op) {
  Builder builder(op->getContext());
  Attribute properties = op->getPropertiesAsAttribute();
  return builder.getArrayAttr(
      {op->getName().getIdentifier(), op->getAttrDictionary(),
       properties ? properties : builder.getUnitAttr(),
       TypeAttr::get(builder.getFunctionType(op->getOperandTypes(),
                                             op->getResultTypes()))});
}

RegionOutline outlineRegions(Operation *op) {
  Builder builder(op->getContext());
  RegionOutline outline;
  SmallVector<Attribute> parts;
  SmallVector<int64_t> links;
  // Values and blocks, in the order in which they are first met.
  DenseMap<const void *, int64_t> numbers;
  auto link = [&](const void *thing) {
    links.push_back(numbers.try_emplace(thing, numbers.size()).first->second);
  };
  op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
    if (inner != op) {
      parts.push_back(outlineOp(inner));
      link(inner->getBlock());
      for (Value operand : inner->getOperands()) {
        link(operand.getAsOpaquePointer());
        if (!op->isAncestor(operand.getParentRegion()->getParentOp()))
          outline.captured.insert(operand);
      }
      for (Value result : inner->getResults())
        link(result.getAsOpaquePointer());
      llvm::for_each(inner->getSuccessors(), link);
    }
    for (Region &region : inner->getRegions()) {
      parts.push_back(builder.getIndexAttr(region.getBlocks().size()));
      for (Block &block : region) {
        link(&block);
        parts.push_back(builder.getTypeArrayAttr(block.getArgumentTypes()));
        for (Value argument : block.getArguments())
          link(argument.getAsOpaquePointer());
      }
    }
  });
  parts.push_back(builder.getDenseI64ArrayAttr(links));
  outline.shape = builder.getArrayAttr(parts);
  return outline;
}

/// Such as `arith.subi` on tensors, which is as unknown to us as a linalg op.
static bool isElementwise(Operation *op) {
  return op->hasTrait<OpTrait::Elementwise>() && op->getNumOperands() &&
         isa<TensorType>(op->getOperand(0).getType());
}

static bool hasFolds(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return isElementwise(op) || name.starts_with("tensor.") ||
         name.starts_with("flow.tensor.");
}

bool haveSameTensorOps(Operation *before, Operation *after) {
  DenseMap<std::pair<Attribute, Attribute>, int> surplus;
  // For each operand, how many such ops in a row have led to it.
  DenseMap<std::pair<Attribute, unsigned>, int64_t> skipped;
  DenseMap<Operation *, int64_t> chainLengths;
  for (auto [root, sign] : {std::pair(before, 1), std::pair(after, -1)})
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->getName().getStringRef().ends_with(".executable"))
        return WalkResult::skip();
      if (classifyTensorOp(op) == TensorOp::None && !isElementwise(op))
        return WalkResult::advance();
      Attribute outline = outlineOp(op);
      surplus[{outline, outlineRegions(op).shape}] += sign;
      if (!hasFolds(op))
        return WalkResult::skip();
      int64_t longest = 0;
      for (OpOperand &operand : op->getOpOperands()) {
        int64_t length = chainLengths.lookup(operand.get().getDefiningOp());
        // A constant goes to the right of an op that commutes.
        if (op->hasTrait<OpTrait::IsCommutative>() &&
            !operand.getOperandNumber())
          skipped[{outline, op->getNumOperands()}] +=
              sign * matchPattern(operand.get(), m_Constant());
        skipped[{outline, operand.getOperandNumber()}] += sign * length;
        longest = std::max(longest, length);
      }
      chainLengths[op] = longest + 1;
      return WalkResult::skip();
    });
  return llvm::all_of(surplus.values(), [](int count) { return count == 0; }) &&
         llvm::all_of(skipped.values(),
                      [](int64_t count) { return count <= 0; });
}

} // namespace weir
