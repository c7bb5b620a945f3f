// Rewrites that come before planning, because they change what the best plan
// is. MLIR's canonicalizer would do some of them, but it is slow and it
// miscompiles some loops.

#ifndef WEIR_SCHEDULING_PREPARE_H
#define WEIR_SCHEDULING_PREPARE_H

#include "Scheduling/Graph.h"

namespace weir {

/// `root` if it is a function with a body, or else those in it. Kernels are
/// left out.
SmallVector<FunctionOpInterface> listFunctions(Operation *root);

/// The blocks of `function` that run on the host, outer ones first.
SmallVector<Block *> getHostBlocks(FunctionOpInterface function);

/// Drops dead work and invariant iter_args, makes splats of whole fills, and
/// removes each `stream.async.barrier` in favour of a note on its uses.
BarrierUses simplifyForScheduling(FunctionOpInterface function);

/// Repeats cheap ops in the nested blocks that use them, where that is safe.
void sinkCheapOps(ArrayRef<Block *> blocks, StorageAnalysis &storage,
                  bool explains);

/// Gives each user of a cheap op its own, so that the storage need not be kept
/// from one to the next.
void repeatCheapOps(ArrayRef<Block *> blocks, StorageAnalysis &storage,
                    bool explains);

} // namespace weir

#endif // WEIR_SCHEDULING_PREPARE_H
