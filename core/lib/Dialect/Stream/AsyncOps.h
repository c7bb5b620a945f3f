#ifndef WEIR_DIALECT_STREAM_ASYNCOPS_H
#define WEIR_DIALECT_STREAM_ASYNCOPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/AsyncOps.h.inc"

#endif // WEIR_DIALECT_STREAM_ASYNCOPS_H
