// The markers that say where to split a loop. The checker reads them too, since
// they carry the caller's promise that the point is one of the loop's trips.

#ifndef WEIR_SUPPORT_SPLITPOINT_H
#define WEIR_SUPPORT_SPLITPOINT_H

#include "Support/MLIR.h"

namespace weir {

constexpr StringLiteral kSplitAt = "test.split_at",
                        kSplitArgument = "test.split_arg";

/// The constant or function argument that `loop` is marked with, in the type of
/// its bounds. Null if it has no marker, or one that gives no such value.
OpFoldResult getSplitPoint(scf::ForOp loop);

} // namespace weir

#endif // WEIR_SUPPORT_SPLITPOINT_H
