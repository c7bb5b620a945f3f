#ifndef WEIR_DIALECT_STREAM_RESOURCEOPS_H
#define WEIR_DIALECT_STREAM_RESOURCEOPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/ResourceOps.h.inc"

#endif // WEIR_DIALECT_STREAM_RESOURCEOPS_H
