// Turns the branches between blocks into scf ops, which have rows.

#ifndef WEIR_SEMANTICS_RESTRUCTURE_H
#define WEIR_SEMANTICS_RESTRUCTURE_H

#include "Support/MLIR.h"

namespace weir::prover {

/// Whether `op` is a value that the restructuring made, for paths that ignore
/// it.
bool isFiller(Operation *op);

bool hasBranches(FunctionOpInterface function);

/// Leaves each region of `function` with one block, or fails.
LogicalResult restructure(FunctionOpInterface function);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_RESTRUCTURE_H
