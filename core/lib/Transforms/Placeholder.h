#ifndef WEIR_TRANSFORMS_PLACEHOLDER_H
#define WEIR_TRANSFORMS_PLACEHOLDER_H

#include "Support/MLIR.h"

namespace weir {

/// Zero, or a null reference, for a path whose result nothing reads.
template <typename NullOp>
Value createPlaceholder(OpBuilder &builder, Location location, Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (TypedAttr zero = !shaped || shaped.hasStaticShape()
                           ? builder.getZeroAttr(type)
                           : nullptr;
      zero && arith::ConstantOp::isBuildableWith(zero, type))
    return arith::ConstantOp::create(builder, location, zero);
  return NullOp::create(builder, location, type);
}

} // namespace weir

#endif // WEIR_TRANSFORMS_PLACEHOLDER_H
