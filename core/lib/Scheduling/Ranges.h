// The byte ranges that device work reads and writes.

#ifndef WEIR_SCHEDULING_RANGES_H
#define WEIR_SCHEDULING_RANGES_H

#include "Dialect/Stream/Stream.h"

#include <map>

namespace weir {

struct ByteRange {
  int64_t begin, end;
};

struct RangeAccess {
  Value resource;
  /// Nothing stands for any of its bytes.
  std::optional<ByteRange> range;
  bool writes;
};

/// A constant that is small enough for sums of a few not to overflow.
std::optional<int64_t> getConstantOffset(Value value);

/// The accesses of `op` to its operands.
void getRangeAccesses(Operation *op, SmallVectorImpl<RangeAccess> &accesses);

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

} // namespace weir

#endif // WEIR_SCHEDULING_RANGES_H
