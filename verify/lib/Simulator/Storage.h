// Bytes, and a record of who touched them last.

#ifndef WEIR_SIMULATOR_STORAGE_H
#define WEIR_SIMULATOR_STORAGE_H

#include "Simulator/Hash.h"

#include <map>

namespace weir::sim {

struct Command;

/// The length of a range that runs to the end of storage of no declared size.
constexpr uint64_t kUnbounded = uint64_t(1) << 62;
/// The pattern of storage that nothing has written.
constexpr Hash kUndefinedPattern = 0xa110ca;

/// Fills `bytes` with the endless pattern `key`, from its byte `position` on.
void fillPattern(MutableArrayRef<uint8_t> bytes, Hash key,
                 uint64_t position = 0);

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

  /// Visits the histories that make up a range, splitting those at its ends.
  void forEachHistory(uint64_t offset, uint64_t length,
                      function_ref<void(History &)> visit);
  /// Makes `write` the whole history of a range.
  void replaceHistory(uint64_t offset, uint64_t length, const Command *write);

  /// Keeps what a write is about to replace, if the write may be dropped.
  void noteWrite(uint64_t offset, uint64_t length, bool droppable);
  /// The first position at which `other` is none of the values that the bytes
  /// from `offset` on may have.
  std::optional<uint64_t> findDifference(uint64_t offset,
                                         ArrayRef<uint8_t> other);

  bool isOutside() const { return key != 0; }
  bool isTouched() const {
    return llvm::any_of(
        llvm::make_second_range(histories), [](const History &history) {
          return !history.writes.empty() || !history.reads.empty();
        });
  }

  /// The name that the outside knows it by, or 0 if the program allocated it.
  Hash key = 0;
  Hash pattern = kUndefinedPattern;
  /// The largest size that an op has stated, and the end of the last byte that
  /// one has written.
  uint64_t extent = 0, writtenEnd = 0;

private:
  using Histories = std::map<uint64_t, History>;
  Histories::iterator splitAt(uint64_t offset);

  struct Overwrite {
    uint64_t offset, length;
    /// Empty if the write is certain.
    std::vector<uint8_t> replaced;
  };

  SmallVector<uint8_t, 0> bytes;
  /// By first byte. Each one lasts until the next.
  Histories histories;
  std::vector<Overwrite> overwrites;
};

struct Span {
  MutableArrayRef<uint8_t> getBytes() const {
    return storage->getBytes(offset, length);
  }

  Storage *storage = nullptr;
  uint64_t offset = 0, length = 0;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_STORAGE_H
