// Removes work of which nothing comes, through branches and loops too. What is
// left of it would cost partitions and waits in every trip.

#ifndef WEIR_SCHEDULING_DEADCODE_H
#define WEIR_SCHEDULING_DEADCODE_H

#include "Support/NearbySymbols.h"

namespace weir {

/// Dead code ends in an op for which this holds, or in the arguments of blocks
/// that branches lead to.
bool mayStartDeadCode(Operation *op);

void removeDeadCode(FunctionOpInterface function, NearbySymbols &symbols);

} // namespace weir

#endif // WEIR_SCHEDULING_DEADCODE_H
