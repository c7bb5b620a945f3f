// Moves the definitions of values up, so that they come before some op.
//
// A move is all or nothing. It takes along what the definitions use or capture,
// and may leave blocks and regions. It is refused, with the reason, if it would
// break dominance, leave an isolated region, or move an op that has effects or
// may trap.

#ifndef WEIR_TRANSFORMS_CODEMOTION_H
#define WEIR_TRANSFORMS_CODEMOTION_H

#include "mlir/IR/PatternMatch.h"
#include "llvm/Support/Error.h"

namespace weir {

/// Moves all that `op` depends on before `point`, which must dominate `op`.
llvm::Error moveDependenciesBefore(mlir::RewriterBase &rewriter,
                                   mlir::Operation *op, mlir::Operation *point);

/// Moves the definitions of `values` before `point`.
llvm::Error moveDefinitionsBefore(mlir::RewriterBase &rewriter,
                                  mlir::ValueRange values,
                                  mlir::Operation *point);

} // namespace weir

#endif // WEIR_TRANSFORMS_CODEMOTION_H
