#ifndef WEIR_SUPPORT_INCOMING_H
#define WEIR_SUPPORT_INCOMING_H

#include "Support/MLIR.h"

namespace weir {

/// The values that branches, loops and selects pass straight into `value`.
/// Nothing if it is made where it stands, or if some are out of sight.
std::optional<SmallVector<Value>> getIncomingValues(Value value);

} // namespace weir

#endif // WEIR_SUPPORT_INCOMING_H
