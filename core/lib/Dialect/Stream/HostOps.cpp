#include "Dialect/Stream/HostOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

void addHostOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/HostOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/HostOps.cpp.inc"
