// A function that only reads its arguments and gives new values, and whose two
// versions are proved to agree. Both callers may then take it as one unknown
// function, and need not run its body: see "Calls" in docs/proofs.md.

#ifndef WEIR_SYMBOLIC_PURECALLEE_H
#define WEIR_SYMBOLIC_PURECALLEE_H

#include "Support/MLIR.h"

namespace weir::prover {

struct PureCallee {
  /// Its version in BEFORE, which names it.
  Operation *function = nullptr;
  /// For each result: the size that it always has, if it has one.
  SmallVector<std::optional<uint64_t>, 1> sizes;
  /// Whether the two versions, and all that they call, are the same text.
  bool isUnchanged = false;
};

/// By either version.
using PureCallees = DenseMap<Operation *, PureCallee>;

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_PURECALLEE_H
