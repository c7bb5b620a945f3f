// The byte ranges that device work reads and writes.

#ifndef WEIR_SCHEDULING_RANGES_H
#define WEIR_SCHEDULING_RANGES_H

#include "Dialect/Stream/Stream.h"

#include <map>

namespace weir {

struct ByteRange {
  int64_t begin, end;
};

/// A range whose end is its offset plus its length, whatever those are.
struct Bounds {
  Value begin, end;
};

struct RangeAccess {
  Value resource;
  /// Nothing stands for any of its bytes.
  std::optional<ByteRange> range;
  bool writes;
  Bounds bounds;
};

/// A constant that is small enough for sums of a few not to overflow.
std::optional<int64_t> getConstantOffset(Value value);

/// The accesses of `op` to its operands.
void getRangeAccesses(Operation *op, SmallVectorImpl<RangeAccess> &accesses);

/// Whether constant ranges show that the two ops do not conflict on the
/// operands that are `isAtStake`.
bool touchDisjointRanges(Operation *a, Operation *b,
                         function_ref<bool(Value)> isAtStake);

/// If ranges follow each other from offset 0, as the parts of a concatenation
/// do, their places in that row can stand for their bytes. Gives nothing for a
/// range that is not in the row.
SmallVector<std::optional<ByteRange>> rankAdjacent(ArrayRef<Bounds> ranges);

/// For the bytes of one storage, the highest level of a read and of a write.
class RangeLevels {
public:
  /// The highest level of the accesses that such an access would conflict with.
  unsigned getConflict(std::optional<ByteRange> range, bool writes) const;
  void add(std::optional<ByteRange> range, bool writes, unsigned level);

private:
  struct Levels {
    unsigned read = 0, write = 0;
    unsigned getConflict(bool writes) const {
      return writes ? std::max(read, write) : write;
    }
    void raise(bool writes, unsigned level) {
      unsigned &highest = writes ? write : read;
      highest = std::max(highest, level);
    }
  };
  using Pieces = std::map<int64_t, Levels>;
  Pieces::iterator splitAt(int64_t offset);

  /// Of the accesses to all bytes, and of those to any.
  Levels whole, any;
  /// Each entry holds up to the next.
  Pieces pieces;
};

/// The same for storages that may be one, at unknown offsets. Accesses through
/// one of them do not count against each other here.
class AliasLevels {
public:
  unsigned getConflict(unsigned storage, bool writes) const {
    unsigned written = write.getApartFrom(storage);
    return writes ? std::max(read.getApartFrom(storage), written) : written;
  }
  void add(unsigned storage, bool writes, unsigned level) {
    (writes ? write : read).raise(storage, level);
  }

private:
  struct Highest {
    unsigned level = 0, owner = 0, ofOthers = 0;
    unsigned getApartFrom(unsigned storage) const {
      return storage == owner ? ofOthers : level;
    }
    void raise(unsigned storage, unsigned to) {
      if (storage != owner)
        ofOthers = std::max(ofOthers, std::min(level, to));
      if (to > level)
        std::tie(level, owner) = std::pair(to, storage);
    }
  };
  Highest read, write;
};

} // namespace weir

#endif // WEIR_SCHEDULING_RANGES_H
