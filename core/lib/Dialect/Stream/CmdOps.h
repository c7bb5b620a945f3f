#ifndef WEIR_DIALECT_STREAM_CMDOPS_H
#define WEIR_DIALECT_STREAM_CMDOPS_H

#include "Dialect/Stream/AsyncOps.h"

#define GET_OP_CLASSES
#include "Dialect/Stream/CmdOps.h.inc"

#endif // WEIR_DIALECT_STREAM_CMDOPS_H
