#ifndef WEIR_TRANSFORMS_FLATFILLS_H
#define WEIR_TRANSFORMS_FLATFILLS_H

#include "Support/MLIR.h"

namespace weir {

/// Restates each `stream.tensor.fill` whose box is contiguous as one of a
/// tensor of rank 1. IREE gets the end of the range right only for those.
void flattenFills(Operation *root);

} // namespace weir

#endif // WEIR_TRANSFORMS_FLATFILLS_H
