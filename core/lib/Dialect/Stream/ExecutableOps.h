#ifndef WEIR_DIALECT_STREAM_EXECUTABLEOPS_H
#define WEIR_DIALECT_STREAM_EXECUTABLEOPS_H

#include "Dialect/Stream/Stream.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/ExecutableOps.h.inc"

#endif // WEIR_DIALECT_STREAM_EXECUTABLEOPS_H
