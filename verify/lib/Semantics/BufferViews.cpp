#include "Semantics/BufferViews.h"
#include "Dialect/HAL/HALOps.h"
#include "Semantics/Interpreter.h"

namespace weir::prover {

unsigned getElementBytes(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.getEncoding())
    return 0;
  Type element = tensor.getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  element = complex ? complex.getElementType() : element;
  unsigned bits = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  bits = bits == 1 ? 8 : bits;
  return llvm::isPowerOf2_32(bits) ? bits / 8 * (complex ? 2 : 1) : 0;
}

Term describeTensor(Terms &terms, Type type, ArrayRef<Term> dynamicExtents) {
  SmallVector<Term> extents(dynamicExtents);
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && getElementBytes(type) &&
      tensor.getNumDynamicDims() == extents.size()) {
    extents.clear();
    for (int64_t extent : tensor.getShape())
      extents.push_back(ShapedType::isDynamic(extent)
                            ? dynamicExtents.consume_front()
                            : terms.index(extent));
    type = tensor.clone(
        SmallVector<int64_t>(tensor.getRank(), ShapedType::kDynamic));
  }
  return terms.make(Kind::Apply, kIndexWidth, extents,
                    terms.getName("tensor", type.getAsOpaquePointer()));
}

Ref returnArgument(Step &s, Value value, Ref whole) {
  for (Operation *user : value.getUsers()) {
    auto check = dyn_cast<hal::BufferViewAssertOp>(user);
    if (!check || check->getBlock() != value.getParentBlock() ||
        !check.getEncodingType().getDefiningOp<hal::EncodingTypeOp>())
      continue;
    auto element = check.getElementType().getDefiningOp<hal::ElementTypeOp>();
    if (!element || !element.getTypeAttr().getValue().isIntOrFloat())
      continue;
    auto type = RankedTensorType::get(
        SmallVector<int64_t>(check.getShape().size(), ShapedType::kDynamic),
        element.getTypeAttr().getValue());
    if (!getElementBytes(type))
      continue;
    SmallVector<Term> extents;
    whole.size = s.terms.index(getElementBytes(type));
    for (Value extent : check.getShape()) {
      extents.push_back(s.interpreter.lookUp(extent).term);
      whole.size = s.terms.binary(Kind::Mul, whole.size, extents.back());
    }
    whole.shape = describeTensor(s.terms, type, extents);
    break;
  }
  return whole;
}

} // namespace weir::prover
