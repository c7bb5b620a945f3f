#ifndef WEIR_DIALECT_STREAM_HOSTOPS_H
#define WEIR_DIALECT_STREAM_HOSTOPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/HostOps.h.inc"

#endif // WEIR_DIALECT_STREAM_HOSTOPS_H
