#ifndef WEIR_DIALECT_STREAM_TENSOROPS_H
#define WEIR_DIALECT_STREAM_TENSOROPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/TensorOps.h.inc"

#endif // WEIR_DIALECT_STREAM_TENSOROPS_H
