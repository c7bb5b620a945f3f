// Turns the branches between blocks into scf ops, which have rows.

#ifndef WEIR_SEMANTICS_RESTRUCTURE_H
#define WEIR_SEMANTICS_RESTRUCTURE_H

#include "Support/MLIR.h"

namespace weir::prover {

/// Marks a value that only the restructuring made, on paths that ignore it.
constexpr StringLiteral kFiller = "weir.filler";

bool hasBranches(FunctionOpInterface function);

/// Leaves each region of `function` with one block, or fails.
LogicalResult restructure(FunctionOpInterface function);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_RESTRUCTURE_H
