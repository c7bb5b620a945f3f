// Finds the ops of which nothing comes. The output may leave out their writes.

#ifndef WEIR_PROVER_UNUSED_H
#define WEIR_PROVER_UNUSED_H

#include "Support/MLIR.h"

namespace weir::prover {

/// Adds the ops in `body` whose results reach no effect, no result of the
/// function and no branch condition, through any chain of ops and regions.
void findUnusedOps(Block &body, DenseSet<Operation *> &unused);

} // namespace weir::prover

#endif // WEIR_PROVER_UNUSED_H
