// Some passes change how the parts of a module meet, and not what it computes:
// the arguments of kernels, the private globals, views in parts, or tensors for
// resources. The prover and the simulator compare function by function, so both
// modules are first brought to the same conventions.

#ifndef WEIR_CONVENTIONS_CONVENTIONS_H
#define WEIR_CONVENTIONS_CONVENTIONS_H

#include "weir/Verify.h"

#include <optional>

namespace weir {

struct CommonForm {
  mlir::OwningOpRef<mlir::ModuleOp> before, after;
  /// The options that were given, for these two.
  VerifyOptions options;
  /// Why there is no such form. Empty if there is.
  std::string obstacle;
};

/// Nothing if the two can be compared as they are, or if `after` is not valid.
std::optional<CommonForm> findCommonForm(mlir::ModuleOp before,
                                         mlir::ModuleOp after,
                                         const VerifyOptions &options);

} // namespace weir

#endif // WEIR_CONVENTIONS_CONVENTIONS_H
