// What to trade for what, where a schedule has the choice.

#ifndef WEIR_SCHEDULING_FAVOR_H
#define WEIR_SCHEDULING_FAVOR_H

#include "Dialect/Stream/Stream.h"

namespace weir {

/// From the nearest `stream.partitioning` attribute on or around `op`, or else
/// from the flag.
stream::Favor getFavor(Operation *op);

/// Adds `--iree-stream-partitioning-favor`.
void registerFavorFlag();

} // namespace weir

#endif // WEIR_SCHEDULING_FAVOR_H
