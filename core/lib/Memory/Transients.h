// Which storage counts towards a cap, and on which device.

#ifndef WEIR_MEMORY_TRANSIENTS_H
#define WEIR_MEMORY_TRANSIENTS_H

#include "Support/MLIR.h"

namespace weir::memory {

/// Whether `value` is a resource whose lifetime is transient, or may become so.
bool isTransient(Value value);

/// Whether the op of `result` makes transient storage for it. An op with
/// regions never does.
bool isNewTransient(Value result);

/// The symbol of the one device that `affinity` names, or null.
Attribute getSymbol(Attribute affinity);

/// The symbol of the device on which `maker` makes storage. Null if that may be
/// any device.
Attribute findStorageDevice(Operation *maker);

} // namespace weir::memory

#endif // WEIR_MEMORY_TRANSIENTS_H
