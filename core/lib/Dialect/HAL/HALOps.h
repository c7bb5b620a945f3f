#ifndef WEIR_DIALECT_HAL_HALOPS_H
#define WEIR_DIALECT_HAL_HALOPS_H

#include "Dialect/HAL/HAL.h"

#define GET_OP_CLASSES
#include "Dialect/HAL/HALOps.h.inc"

namespace weir::hal {
/// The command buffer that `op` creates or records into, if its block finishes
/// the recording before anything else sees it. Such ops only compute a value.
Value getPrivateRecording(Operation *op);
} // namespace weir::hal

#endif // WEIR_DIALECT_HAL_HALOPS_H
