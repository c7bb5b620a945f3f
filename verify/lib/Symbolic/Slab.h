// Storage that `resource.pack` lays out. A program must be right for every
// layout that the intervals allow. So each slice is a cell of its own, and
// slices whose intervals do not meet must be used one after the other.

#ifndef WEIR_SYMBOLIC_SLAB_H
#define WEIR_SYMBOLIC_SLAB_H

#include "Symbolic/State.h"

namespace weir::prover {

struct Packing {
  struct Slice {
    /// A closed interval.
    int64_t start, end;
    Term size;
  };
  SmallVector<Slice, 0> slices;
  /// Whether all intervals meet, so that no two slices can share bytes.
  bool isDisjoint;
};

struct Slab {
  const Packing &packing;
  unsigned scope;
  CellRef whole;
  SmallVector<CellRef, 0> slices;
  /// By slice: the serial number of its last access.
  SmallVector<unsigned, 0> lastAccess;
  /// The slices in use, by the end of their intervals.
  std::set<std::pair<int64_t, unsigned>> inUse;
  /// The latest start of a slice that has been used.
  int64_t reached = INT64_MIN;
  /// When the slices that ended before that are done, and their last access.
  Time retired = nullptr;
  unsigned lastRetiredAccess = 0;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_SLAB_H
