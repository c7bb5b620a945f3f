// Groups the ops of execute regions into waves, which run in no fixed order.

#ifndef WEIR_SCHEDULING_WAVES_H
#define WEIR_SCHEDULING_WAVES_H

#include "Support/MLIR.h"

namespace weir {

/// Leaves alone a region that has waves already, or ops that are not plain
/// work.
void scheduleConcurrency(FunctionOpInterface function);

} // namespace weir

#endif // WEIR_SCHEDULING_WAVES_H
