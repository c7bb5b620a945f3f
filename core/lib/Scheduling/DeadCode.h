// Removes work of which nothing comes, through branches and loops too. What is
// left of it would cost partitions and waits in every trip.

#ifndef WEIR_SCHEDULING_DEADCODE_H
#define WEIR_SCHEDULING_DEADCODE_H

#include "Support/MLIR.h"

namespace weir {

/// `blocks` are the host blocks of `function`, outer ones first. Some of them
/// may be gone afterwards.
void removeDeadCode(FunctionOpInterface function, ArrayRef<Block *> blocks);

} // namespace weir

#endif // WEIR_SCHEDULING_DEADCODE_H
