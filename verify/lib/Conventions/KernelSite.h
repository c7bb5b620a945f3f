// Rewrites one dispatch, by running the prologue of its kernel on the host.

#ifndef WEIR_CONVENTIONS_KERNELSITE_H
#define WEIR_CONVENTIONS_KERNELSITE_H

#include "Conventions/KernelForm.h"

namespace weir {

/// Whether `dispatch`, at the async or cmd level, gives `kernel` what it takes,
/// and all that the kernel promises and reaches has a model.
bool canRunPrologue(Operation *dispatch, const KernelForm &kernel);

/// Makes a command pass the very scalars and spans that reach the body. What
/// the kernel assumes of its arguments becomes an assumption of the host.
void passWhatReachesBody(Operation *dispatch, const KernelForm &kernel);

/// Replaces the dispatch of a kernel that only fills, if a fill can say the
/// same.
void replaceByFill(Operation *dispatch, const KernelForm &kernel);

} // namespace weir

#endif // WEIR_CONVENTIONS_KERNELSITE_H
