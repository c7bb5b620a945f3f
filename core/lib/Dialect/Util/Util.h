#ifndef WEIR_DIALECT_UTIL_UTIL_H
#define WEIR_DIALECT_UTIL_UTIL_H

#include "Dialect/Common/Interfaces.h"

#include "Dialect/Util/Util.dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/Util/Util.typedef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/Util/Util.attrdef.h.inc"

#endif // WEIR_DIALECT_UTIL_UTIL_H
