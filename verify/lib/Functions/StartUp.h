// A pass may merge or split initializers. They are then compared as one.

#ifndef WEIR_FUNCTIONS_STARTUP_H
#define WEIR_FUNCTIONS_STARTUP_H

#include "Support/MLIR.h"

namespace weir {

/// Whether both have initializers, but not equally many, and none that only
/// computes new globals.
bool areInitializersRegrouped(ModuleOp before, ModuleOp after);

/// Leaves `module` with at most one initializer, which calls the others in
/// turn. Those become private functions, whose names start with `prefix`.
void joinInitializers(ModuleOp module, StringRef prefix);

/// Adds an initializer that does nothing, and gives its terminator.
Operation *addInitializer(OpBuilder &builder, Location location);

} // namespace weir

#endif // WEIR_FUNCTIONS_STARTUP_H
