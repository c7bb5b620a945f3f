#ifndef WEIR_DIALECT_HAL_HALOPS_H
#define WEIR_DIALECT_HAL_HALOPS_H

#include "Dialect/HAL/HAL.h"

#define GET_OP_CLASSES
#include "Dialect/HAL/HALOps.h.inc"

#endif // WEIR_DIALECT_HAL_HALOPS_H
