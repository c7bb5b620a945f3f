// The functions that a pass on copies may look at, and what they call.

#ifndef WEIR_COPIES_SCOPE_H
#define WEIR_COPIES_SCOPE_H

#include "Support/MLIR.h"

namespace weir {

using GlobalNames = DenseSet<StringAttr>;

struct Scope {
  /// A function alone knows nothing of its callees and globals.
  explicit Scope(FunctionOpInterface function) : functions{function} {}
  explicit Scope(ModuleOp module);

  /// Those with a body. Each comes after its callees, but for recursion.
  SmallVector<FunctionOpInterface> functions;
  /// The private ones whose callers all come later.
  DenseSet<Operation *> internal;
  /// The mutable globals that no other code can reach.
  GlobalNames variables;
};

} // namespace weir

#endif // WEIR_COPIES_SCOPE_H
