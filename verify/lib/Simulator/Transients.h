// The storage that counts towards a memory cap: its size and its device.

#ifndef WEIR_SIMULATOR_TRANSIENTS_H
#define WEIR_SIMULATOR_TRANSIENTS_H

#include "Simulator/Device.h"

namespace weir::sim {

class Machine;

struct Transient {
  Storage *storage;
  /// No real run on these inputs gives it fewer.
  uint64_t bytes;
  /// The device's symbol, or an affinity that has none. Null for the default.
  Attribute device;
  Operation *op;
  /// What makes it. If null, the host does so just after `hostClock`.
  const Command *command;
  uint64_t hostClock;
};

/// Records storage that the current op has made for a resource of `type`, if it
/// counts. Only for a run that tracks transients.
void noteMade(Machine &machine, Storage &storage, Type type,
              const Command *command);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_TRANSIENTS_H
