#ifndef WEIR_TRANSFORMS_PASSES_H
#define WEIR_TRANSFORMS_PASSES_H

#include <memory>

namespace mlir {
class DialectRegistry;
class Pass;
} // namespace mlir

namespace weir {

/// `iree-hal-outline-memoize-regions`: turns each `hal.device.memoize` region
/// of a module into a function, and computes its results in initializers where
/// it can.
std::unique_ptr<mlir::Pass> createOutlineMemoizeRegionsPass();

/// Makes that pass, `weir-flatten-fills`, and the `test-*` passes for the scf
/// utilities available by name.
void registerRegionPasses();

/// Registers MLIR's transform dialect, with the ops that drive code motion.
void registerMotionTransformOps(mlir::DialectRegistry &registry);

} // namespace weir

#endif // WEIR_TRANSFORMS_PASSES_H
