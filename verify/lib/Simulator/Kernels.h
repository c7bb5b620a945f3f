// Decides which calls of kernels and collectives give the same output.
//
// Output is a hash of input. But a kernel is taken not to depend on bytes that
// the reference gives it unwritten, so a call that agrees with one of the
// reference on all its other bytes must get that call's hash.

#ifndef WEIR_SIMULATOR_KERNELS_H
#define WEIR_SIMULATOR_KERNELS_H

#include "Simulator/Storage.h"

namespace weir::sim {

class KernelTable {
public:
  /// The hash of a call. A binding without storage is wholly unwritten. Only
  /// calls of the reference add to the table.
  Hash identify(Hash signature, ArrayRef<Span> bindings, bool isReference);

  /// Set when an entry is added that an earlier call might have matched. The
  /// reference must then run again.
  bool isUnsettled = false;

private:
  struct Entry {
    Mask mask;
    uint64_t maskedBytes;
  };

  /// For each signature, the masks of its calls, the widest first.
  DenseMap<Hash, SmallVector<Entry, 1>> masks;
  DenseSet<Hash> calls;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_KERNELS_H
