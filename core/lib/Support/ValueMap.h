#ifndef WEIR_SUPPORT_VALUEMAP_H
#define WEIR_SUPPORT_VALUEMAP_H

#include "Support/MLIR.h"

namespace weir {

/// MLIR's hash scatters values. This one keeps those of neighbouring ops close,
/// so that a walk over a large function does not miss the cache at each.
struct ValueByAddress : llvm::DenseMapInfo<Value> {
  static unsigned getHashValue(Value value) {
    return llvm::DenseMapInfo<void *>::getHashValue(value.getImpl());
  }
};

template <typename T, unsigned InlineBuckets = 8>
using ValueMap = llvm::SmallDenseMap<Value, T, InlineBuckets, ValueByAddress>;
using ValueSet = llvm::SmallDenseSet<Value, 8, ValueByAddress>;

} // namespace weir

#endif // WEIR_SUPPORT_VALUEMAP_H
