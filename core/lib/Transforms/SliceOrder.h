#ifndef WEIR_TRANSFORMS_SLICEORDER_H
#define WEIR_TRANSFORMS_SLICEORDER_H

#include "Support/MLIR.h"

namespace weir {

/// IREE lays out the slices of a `stream.resource.pack` one by one, as they are
/// listed, and small ones can leave gaps that no large one fits. This lists the
/// largest first, where that gives a shorter layout.
void orderSlices(Operation *root);

} // namespace weir

#endif // WEIR_TRANSFORMS_SLICEORDER_H
