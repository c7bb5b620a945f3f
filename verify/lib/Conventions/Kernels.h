// Brings the kernels of two modules to one calling convention.

#ifndef WEIR_CONVENTIONS_KERNELS_H
#define WEIR_CONVENTIONS_KERNELS_H

#include "Support/MLIR.h"

namespace weir {

/// The executables whose dispatches do not mean what they say: they differ
/// between the modules, start a span inside a binding, or are IREE's own fills.
SetVector<StringAttr> findUnsettledKernels(ModuleOp before, ModuleOp after);

/// Rewrites the dispatches of those executables where it can, and leaves only
/// an outline of each that is equal in the two modules if their bodies are.
/// Gives an executable that has changed in a way that has no model, or null.
Operation *settleKernels(ModuleOp before, ModuleOp after,
                         const SetVector<StringAttr> &executables);

} // namespace weir

#endif // WEIR_CONVENTIONS_KERNELS_H
