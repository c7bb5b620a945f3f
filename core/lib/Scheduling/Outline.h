// Moves device work into the region of an execute op or a wave.

#ifndef WEIR_SCHEDULING_OUTLINE_H
#define WEIR_SCHEDULING_OUTLINE_H

#include "Dialect/Stream/AsyncOps.h"

namespace weir {

/// Creates a RegionOp at the builder's position and moves `ops` into it.
/// `inputs` are their uses of outside resources. Outside uses of `outputs` are
/// redirected to its results.
template <typename RegionOp>
RegionOp outlineWork(OpBuilder &builder, ArrayRef<Operation *> ops,
                     ArrayRef<OpOperand *> inputs, ArrayRef<Value> outputs);

} // namespace weir

#endif // WEIR_SCHEDULING_OUTLINE_H
