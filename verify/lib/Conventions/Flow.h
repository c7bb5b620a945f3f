// Gives a module at the end of IREE's `flow` phase a meaning, as the plainest
// Stream program that does the same. Each tensor becomes a resource.

#ifndef WEIR_CONVENTIONS_FLOW_H
#define WEIR_CONVENTIONS_FLOW_H

#include "Support/MLIR.h"

namespace weir {

/// Whether `before` computes on tensors, and `after` on resources alone.
bool isConversionFromFlow(ModuleOp before, ModuleOp after);

/// Gives an op that has no model, and then leaves `module` half done. Null if
/// there is none.
Operation *lowerFlow(ModuleOp module);

} // namespace weir

#endif // WEIR_CONVENTIONS_FLOW_H
