#ifndef WEIR_SUPPORT_ALIASES_H
#define WEIR_SUPPORT_ALIASES_H

#include "Support/MLIR.h"

namespace weir {

/// `text` with the aliases inside dialect attributes and types spelt out, or
/// nothing if it would be the same. Line numbers do not change.
std::optional<std::string> expandAliases(StringRef text);

} // namespace weir

#endif // WEIR_SUPPORT_ALIASES_H
