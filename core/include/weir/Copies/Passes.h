#ifndef WEIR_COPIES_PASSES_H
#define WEIR_COPIES_PASSES_H

#include <memory>

namespace mlir {
class Pass;
} // namespace mlir

namespace weir {

/// `iree-stream-materialize-copy-on-write`: takes a program whose tied results
/// are new values, and copies what is needed for them to be written in place.
/// On a module, it also writes private arguments and globals in place.
std::unique_ptr<mlir::Pass> createPlaceCopiesPass();

/// `iree-stream-elide-async-copies`: removes the clones and slices that a
/// program with writes in place can do without.
std::unique_ptr<mlir::Pass> createElideCopiesPass();

/// Makes the passes available by name.
void registerCopyPasses();

} // namespace weir

#endif // WEIR_COPIES_PASSES_H
