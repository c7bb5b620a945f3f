// Removes work of which nothing comes, through branches and loops too. What is
// left of it would cost partitions and waits in every trip.

#ifndef WEIR_SCHEDULING_DEADCODE_H
#define WEIR_SCHEDULING_DEADCODE_H

#include "Support/MLIR.h"

namespace weir {

void removeDeadCode(FunctionOpInterface function);

} // namespace weir

#endif // WEIR_SCHEDULING_DEADCODE_H
