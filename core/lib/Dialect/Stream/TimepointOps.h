#ifndef WEIR_DIALECT_STREAM_TIMEPOINTOPS_H
#define WEIR_DIALECT_STREAM_TIMEPOINTOPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/TimepointOps.h.inc"

#endif // WEIR_DIALECT_STREAM_TIMEPOINTOPS_H
