#ifndef WEIR_DIALECT_UTIL_UTILOPS_H
#define WEIR_DIALECT_UTIL_UTILOPS_H

#include "Dialect/Util/Util.h"

#define GET_OP_CLASSES
#include "Dialect/Util/UtilOps.h.inc"

#endif // WEIR_DIALECT_UTIL_UTILOPS_H
