// Groups the ops of execute regions into waves, which run in no fixed order.

#ifndef WEIR_SCHEDULING_WAVES_H
#define WEIR_SCHEDULING_WAVES_H

#include "Support/NearbySymbols.h"

namespace weir {

/// Whether `op` is work that can be in a wave.
bool touchesBytes(Operation *op);

/// Leaves alone a region that has waves already, or ops that are not plain
/// work. With `slack`, ops keep their order, and the waves of a region add no
/// more than so many bytes to its peak.
void scheduleConcurrency(FunctionOpInterface function, NearbySymbols &symbols,
                         std::optional<uint64_t> slack = std::nullopt);

} // namespace weir

#endif // WEIR_SCHEDULING_WAVES_H
