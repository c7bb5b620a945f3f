// Validates each pass of a pass manager, as it runs.

#ifndef WEIR_INSTRUMENTATION_H
#define WEIR_INSTRUMENTATION_H

#include "weir/Verify.h"

#include <functional>
#include <memory>

namespace mlir {
class Pass;
class PassInstrumentation;
} // namespace mlir

namespace weir {

using ReportHandler = std::function<void(mlir::Pass &, const Report &)>;

/// Compares the module before and after each pass on a module or a function. A
/// refutation is an error that fails the pass, and a verdict of bounded or
/// unknown is a warning. `handler` gets every report. Multithreading must be
/// off.
std::unique_ptr<mlir::PassInstrumentation>
createVerifyingInstrumentation(VerifyOptions options = {},
                               ReportHandler handler = {});

} // namespace weir

#endif // WEIR_INSTRUMENTATION_H
