#ifndef WEIR_DIALECT_STREAM_PARAMETEROPS_H
#define WEIR_DIALECT_STREAM_PARAMETEROPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/ParameterOps.h.inc"

#endif // WEIR_DIALECT_STREAM_PARAMETEROPS_H
