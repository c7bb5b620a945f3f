// Rewrites that come before planning, because they change what the best plan
// is. MLIR's canonicalizer would do some of them, but it is slow and it
// miscompiles some loops.

#ifndef WEIR_SCHEDULING_PREPARE_H
#define WEIR_SCHEDULING_PREPARE_H

#include "Scheduling/Graph.h"
#include "Scheduling/Survey.h"

namespace weir {

/// Drops dead work and invariant iter_args, makes splats of whole fills, and
/// removes each `stream.async.barrier` in favour of a note on its uses. Keeps
/// `survey` up to date, but for its barriers.
BarrierUses simplifyForScheduling(FunctionOpInterface function, Survey &survey,
                                  NearbySymbols &symbols);

/// Repeats cheap ops in the nested blocks that use them, where that is safe.
/// Gives whether it has repeated any.
bool sinkCheapOps(ArrayRef<Operation *> ops, StorageAnalysis &storage,
                  bool explains);

/// Gives each user of a cheap op its own, so that the storage need not be kept
/// from one to the next.
void repeatCheapOps(ArrayRef<Operation *> ops, StorageAnalysis &storage,
                    bool explains);

} // namespace weir

#endif // WEIR_SCHEDULING_PREPARE_H
