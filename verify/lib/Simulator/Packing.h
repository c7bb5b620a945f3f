// The layouts that a `resource.pack` may get.

#ifndef WEIR_SIMULATOR_PACKING_H
#define WEIR_SIMULATOR_PACKING_H

#include "Support/MLIR.h"

namespace weir::sim {

struct Slice {
  /// The closed interval in which it is live.
  int64_t first, last;
  uint64_t size;
  uint64_t offset = 0;
};

/// Sets the offsets so that slices whose intervals meet are disjoint, and
/// returns the total length. In layout 0 all slices are disjoint. Layout 1 is
/// first-fit without padding, and the others vary its order and alignment.
uint64_t layOut(MutableArrayRef<Slice> slices, uint64_t layout);

/// The most bytes that are live together. No layout is shorter.
uint64_t findLeastTotal(ArrayRef<Slice> slices);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_PACKING_H
