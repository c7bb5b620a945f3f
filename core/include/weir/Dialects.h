#ifndef WEIR_DIALECTS_H
#define WEIR_DIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace weir {

/// Registers stream, util and hal, and the MLIR dialects of host programs.
void registerDialects(mlir::DialectRegistry &registry);

} // namespace weir

#endif // WEIR_DIALECTS_H
