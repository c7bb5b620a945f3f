#include "Transforms/FlatFills.h"
#include "Dialect/Stream/TensorOps.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace weir {

/// Whether the box has single elements on some first axes, and all of each axis
/// after the next.
static bool isContiguous(stream::TensorFillOp fill,
                         ArrayRef<OpFoldResult> extents) {
  size_t axis = llvm::find_if_not(fill.getLengths(), isOneInteger) -
                fill.getLengths().begin();
  for (++axis; axis < extents.size(); ++axis)
    if (!isEqualConstantIntOrValue(getAsOpFoldResult(fill.getLengths()[axis]),
                                   extents[axis]))
      return false;
  return true;
}

static void flatten(stream::TensorFillOp fill) {
  auto type = dyn_cast<RankedTensorType>(fill.getTargetEncoding());
  if (!type || type.getEncoding() || type.getRank() < 2)
    return;
  SmallVector<OpFoldResult> extents = getMixedValues(
      type.getShape(), fill.getTargetEncodingDims(), fill.getContext());
  if (fill.getLengths().size() != extents.size() ||
      fill.getStartIndices().size() != extents.size() ||
      !isContiguous(fill, extents))
    return;

  ImplicitLocOpBuilder builder(fill.getLoc(), fill);
  auto multiply = [&](Value a, Value b) {
    return builder.createOrFold<arith::MulIOp>(a, b);
  };
  SmallVector<Value> sizes =
      getValueOrCreateConstantIndexOp(builder, fill.getLoc(), extents);
  Value count = sizes.front(), start = fill.getStartIndices().front(),
        length = fill.getLengths().front();
  for (size_t axis : llvm::seq<size_t>(1, sizes.size())) {
    count = multiply(count, sizes[axis]);
    start = builder.createOrFold<arith::AddIOp>(multiply(start, sizes[axis]),
                                                fill.getStartIndices()[axis]);
    length = multiply(length, fill.getLengths()[axis]);
  }
  bool isStatic = type.hasStaticShape();
  fill.setTargetEncoding(
      type.clone({isStatic ? type.getNumElements() : ShapedType::kDynamic}));
  fill.getTargetEncodingDimsMutable().assign(isStatic ? ValueRange()
                                                      : ValueRange(count));
  fill.getStartIndicesMutable().assign(start);
  fill.getLengthsMutable().assign(length);
}

void flattenFills(Operation *root) { root->walk(flatten); }

} // namespace weir
