#ifndef WEIR_DIALECT_HAL_HAL_H
#define WEIR_DIALECT_HAL_HAL_H

#include "Dialect/Common/Interfaces.h"

#include "Dialect/HAL/HAL.dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/HAL/HAL.typedef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/HAL/HAL.attrdef.h.inc"

namespace weir::hal {
/// The queue mask of an affinity that names no queues.
constexpr int64_t kAnyQueue = -1;
} // namespace weir::hal

#endif // WEIR_DIALECT_HAL_HAL_H
