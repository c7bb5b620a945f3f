// Finds the ops whose results are never used. AFTER may leave out their writes.

#ifndef WEIR_SEMANTICS_UNUSED_H
#define WEIR_SEMANTICS_UNUSED_H

#include "Support/MLIR.h"

namespace weir::prover {

/// Adds the ops in `body` whose results reach no effect, no result of the
/// function and no branch condition, through any chain of ops and regions.
void findUnusedOps(Block &body, DenseSet<Operation *> &unused);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_UNUSED_H
