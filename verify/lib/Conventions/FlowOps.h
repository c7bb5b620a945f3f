// The Stream ops that each `flow` and `hal.tensor` op stands for.

#ifndef WEIR_CONVENTIONS_FLOWOPS_H
#define WEIR_CONVENTIONS_FLOWOPS_H

#include "Support/MLIR.h"

namespace weir {

/// The types that values had before they became resources.
using TensorTypes = DenseMap<Value, RankedTensorType>;

/// Replaces `op`, whose tensors are resources by now. Fails if the op or one of
/// its attributes has no model.
LogicalResult lowerFlowOp(Operation *op, TensorTypes &types);

/// A resource with the bytes of the tensor `value`.
Value makeConstantResource(OpBuilder &builder, Location location,
                           Attribute value, Type type);

} // namespace weir

#endif // WEIR_CONVENTIONS_FLOWOPS_H
