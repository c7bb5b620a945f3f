// Merges what is known on two paths of control that meet.

#ifndef WEIR_MEMORY_PATH_H
#define WEIR_MEMORY_PATH_H

#include "Memory/Ledger.h"
#include "Memory/Sizes.h"

namespace weir::memory {

/// A value on its way into a block or a result. It holds its storage.
struct Passed {
  Holding holding;
  Range range;
};

/// A point at which paths meet.
struct Junction {
  /// The tails of the chains where the paths parted.
  Clock fork;
  /// The first of as many unused names as values are passed.
  StorageId firstId;
};

struct Path {
  /// Gives the storage that only passed values hold the junction's names.
  void arriveAt(const Junction &junction);
  /// Makes this path stand for `other` too. Both must have arrived. With
  /// `widens`, ranges that differ are given up, so that loops settle. Returns
  /// whether anything has changed.
  bool merge(Path other, const Junction &junction, bool widens);

  Ledger ledger;
  SmallVector<Passed> values;

private:
  void collapse(unsigned chain, unsigned fork);
  void mergeStorage(Path &other);
  bool hasSameBooks(const Path &other) const;
};

} // namespace weir::memory

#endif // WEIR_MEMORY_PATH_H
