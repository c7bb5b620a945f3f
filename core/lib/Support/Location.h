#ifndef WEIR_SUPPORT_LOCATION_H
#define WEIR_SUPPORT_LOCATION_H

#include "Support/MLIR.h"

namespace weir {

/// `file:line:column`, as reports print it.
inline std::string formatLocation(Location location) {
  auto file = location->findInstanceOf<FileLineColLoc>();
  if (!file)
    return "unknown location";
  return formatv("{0}:{1}:{2}", file.getFilename().getValue(), file.getLine(),
                 file.getColumn());
}

} // namespace weir

#endif // WEIR_SUPPORT_LOCATION_H
