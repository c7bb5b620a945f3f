// Bytes, which of them are unwritten, and a record of who touched them last.

#ifndef WEIR_SIMULATOR_STORAGE_H
#define WEIR_SIMULATOR_STORAGE_H

#include "Simulator/Contents.h"

namespace weir::sim {

struct Command;
class Storage;

/// The length of a range that runs to the end of storage of no declared size.
constexpr uint64_t kUnbounded = uint64_t(1) << 62;

struct Range {
  bool operator==(const Range &) const = default;

  uint64_t begin, end;
};

/// Ranges in rising order, of which no two touch.
using Mask = SmallVector<Range, 1>;

/// Adds a range that starts no earlier than the last one ends.
void append(Mask &mask, Range range);
bool covers(const Mask &outer, const Mask &inner);

struct Span {
  Bytes read() const;
  Hash hash() const;
  /// Counted from the start of the span.
  Mask getUnwritten() const;
  /// Of the bytes outside `mask`, in which the span starts at `start`.
  Hash hashOutside(const Mask &mask, uint64_t start = 0) const;
  bool overlaps(Span other) const {
    return storage == other.storage &&
           std::max(offset, other.offset) <
               std::min(offset + length, other.offset + other.length);
  }

  Storage *storage = nullptr;
  uint64_t offset = 0, length = 0;
};

/// The accesses to a run of bytes that a later one could race with.
struct History {
  SmallVector<const Command *, 1> writes, reads;
};

class Storage {
public:
  explicit Storage(Footprint &footprint) : contents(footprint) {}

  /// Overwrites all of it, however long it turns out to be.
  void reset(Hash newPattern);

  /// Counted from `offset`.
  Mask getUnwritten(uint64_t offset, uint64_t length) const;
  void markUnwritten(uint64_t offset, uint64_t length);
  /// Marks a range as written. If the write may be dropped, it also keeps the
  /// bytes that are about to be replaced.
  void noteWrite(uint64_t offset, uint64_t length, bool droppable);
  /// The first position at which `other` has none of the values that the bytes
  /// from `offset` on may have. An unwritten byte may have any.
  std::optional<uint64_t> findDifference(uint64_t offset, Span other);

  /// Visits the histories that make up a range, splitting those at its ends.
  void forEachHistory(uint64_t offset, uint64_t length,
                      function_ref<void(History &, Range)> visit);
  /// Makes `write` the whole history of a range.
  void replaceHistory(uint64_t offset, uint64_t length, const Command *write);

  bool isOutside() const { return key != 0; }

  Contents contents;
  /// The name that the outside knows it by, or 0 if the program allocated it.
  Hash key = 0;
  /// The largest size that an op has stated, and the end of the last byte that
  /// one has written.
  uint64_t extent = 0, writtenEnd = 0;
  /// For outside storage, the size that this run first stated, and the answer
  /// that it got if it asked for the size before that.
  std::optional<uint64_t> statedSize, guessedSize;

  /// The command that must precede each access, and the one that has freed it.
  const Command *allocation = nullptr, *release = nullptr;
  /// The import that took it over from the outside.
  Operation *consumer = nullptr;
  int64_t owners = 1;
  bool isReadOnly = false;
  /// Whether the caller gave it to hold temporaries.
  bool isScratch = false;
  /// Whether it is a parameter or a file.
  bool isPersistent = false;
  /// Whether it has been through a cast, which a pass may turn into a copy.
  bool isCast = false;
  /// If an earlier call was lent it, how many commands came before that call
  /// returned. The outside does not write it afterwards.
  std::optional<size_t> lentUntil;

private:
  using Histories = std::map<uint64_t, History>;
  Histories::iterator splitAt(uint64_t offset);

  void markWritten(uint64_t offset, uint64_t length);
  /// The values that the bytes from `offset` on may have, as far as one set of
  /// pieces says. It shortens `length` to that. Empty if they may have any.
  SmallVector<Piece, 2> getAllowed(uint64_t offset, uint64_t &length) const;

  /// Bytes that a write has replaced, counted from its start.
  struct Snapshot {
    Contents contents;
    Mask unwritten;
  };
  struct Overwrite {
    uint64_t offset, length;
    /// Empty if the write is certain.
    std::optional<Snapshot> replaced;
  };

  /// From the end of each unwritten range to its first byte.
  std::map<uint64_t, uint64_t> unwritten;
  /// By first byte. Each one lasts until the next.
  Histories histories;
  std::vector<Overwrite> overwrites;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_STORAGE_H
