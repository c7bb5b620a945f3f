// Before the Stream pipeline, a program computes on tensors with ops that Weir
// lacks. Their arithmetic is unknown, but it is known that they touch no
// global.

#ifndef WEIR_FUNCTIONS_TENSOROPS_H
#define WEIR_FUNCTIONS_TENSOROPS_H

#include "Support/MLIR.h"

namespace weir {

enum class TensorOp : uint8_t {
  None,
  /// A function of its operands, and of the values that its regions use.
  Pure,
  /// It meets buffers, fences, channels or a callee, and so keeps its place
  /// among the effects.
  Effect
};

TensorOp classifyTensorOp(Operation *op);

/// All of `op` but its operands, its successors and what its regions hold.
Attribute outlineOp(Operation *op);

struct RegionOutline {
  /// Equal for two ops if their regions are, up to `captured`.
  ArrayAttr shape;
  /// The values from outside, in the order of their first uses.
  SetVector<Value> captured;
};

RegionOutline outlineRegions(Operation *op);

/// Whether the two hold the same tensor ops, in any order, and no fold can have
/// rewritten one in place. Such a fold swaps operands, or lets an op skip
/// another that fed it.
bool haveSameTensorOps(Operation *before, Operation *after);

} // namespace weir

#endif // WEIR_FUNCTIONS_TENSOROPS_H
