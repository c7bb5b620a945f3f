#ifndef WEIR_SCHEDULING_PASSES_H
#define WEIR_SCHEDULING_PASSES_H

#include <memory>

namespace mlir {
class OpPassManager;
class Pass;
} // namespace mlir

namespace weir {

/// `iree-stream-schedule-execution`: moves the device work of a function or an
/// initializer into execute regions that timepoints order.
std::unique_ptr<mlir::Pass> createScheduleExecutionPass();

/// `iree-stream-schedule-concurrency`: groups the independent ops of each
/// execute region into waves.
std::unique_ptr<mlir::Pass> createScheduleConcurrencyPass();

/// Adds our scheduling passes for every function and initializer of a module.
void buildSchedulingPipeline(mlir::OpPassManager &modulePasses);

/// Makes the passes available by name, and adds their flags.
void registerSchedulingPasses();

} // namespace weir

#endif // WEIR_SCHEDULING_PASSES_H
