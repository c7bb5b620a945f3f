// Looks for an interleaving of a finished run that breaks a memory cap.

#ifndef WEIR_SIMULATOR_MEMORYCAP_H
#define WEIR_SIMULATOR_MEMORYCAP_H

#include "Simulator/Machine.h"

namespace weir::sim {

/// The fault of the device with the most transient bytes live at once, if they
/// are more than `cap`. `kept` outlives the run.
std::optional<Fault>
checkMemoryCap(Machine &machine, const DenseSet<Storage *> &kept, uint64_t cap);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_MEMORYCAP_H
