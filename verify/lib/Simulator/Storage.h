// Bytes, which of them are unwritten, and a record of who touched them last.

#ifndef WEIR_SIMULATOR_STORAGE_H
#define WEIR_SIMULATOR_STORAGE_H

#include "Simulator/Hash.h"

#include <map>

namespace weir::sim {

struct Command;
class Storage;

/// The length of a range that runs to the end of storage of no declared size.
constexpr uint64_t kUnbounded = uint64_t(1) << 62;
/// The pattern of storage that nothing has written.
constexpr Hash kUndefinedPattern = 0xa110ca;

/// Fills `bytes` with the endless pattern `key`, from its byte `position` on.
void fillPattern(MutableArrayRef<uint8_t> bytes, Hash key,
                 uint64_t position = 0);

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
  MutableArrayRef<uint8_t> getBytes() const;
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
  /// Bytes come into being, from `pattern`, when they are first asked for.
  MutableArrayRef<uint8_t> getBytes(uint64_t offset, uint64_t length);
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

  /// The name that the outside knows it by, or 0 if the program allocated it.
  Hash key = 0;
  Hash pattern = kUndefinedPattern;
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
  /// Bytes, with -1 for each that is unwritten.
  std::vector<int16_t> getSnapshot(uint64_t offset, uint64_t length);

  struct Overwrite {
    uint64_t offset, length;
    /// Empty if the write is certain.
    std::vector<int16_t> replaced;
  };

  SmallVector<uint8_t, 0> bytes;
  /// From the end of each unwritten range to its first byte.
  std::map<uint64_t, uint64_t> unwritten;
  /// By first byte. Each one lasts until the next.
  Histories histories;
  std::vector<Overwrite> overwrites;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_STORAGE_H
