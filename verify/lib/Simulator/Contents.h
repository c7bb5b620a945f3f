// The bytes of one storage. No answer depends on how they are held.

#ifndef WEIR_SIMULATOR_CONTENTS_H
#define WEIR_SIMULATOR_CONTENTS_H

#include "Simulator/Piece.h"

#include <map>

namespace weir::sim {

using Bytes = SmallVector<uint8_t, 32>;

/// The pattern of storage that nothing has written.
constexpr Hash kUndefinedPattern = 0xa110ca;

/// The memory that the contents of one run hold.
struct Footprint {
  static constexpr uint64_t kLimit = uint64_t(1) << 30;
  bool isPastLimit() const { return peak > kLimit; }

  uint64_t bytes = 0, peak = 0;
};

/// Endless bytes, which start as a pattern. They are one array while all
/// accesses are near the start, and pieces after the first write that is not.
class Contents {
public:
  explicit Contents(Footprint &footprint) : footprint(&footprint) {}

  Footprint &getFootprint() const { return *footprint; }
  Hash getPattern() const { return pattern; }
  /// Overwrites all of it.
  void reset(Hash newPattern);
  void write(uint64_t offset, const Piece &piece);
  /// Writes `parts` end to end, and again until `length` bytes are filled. It
  /// stops early past the limit of the footprint.
  void fill(uint64_t offset, uint64_t length, ArrayRef<Piece> parts);
  /// The two ranges may overlap.
  void copy(uint64_t offset, Contents &source, uint64_t sourceOffset,
            uint64_t length);

  /// The first piece of a range that is not empty. Any other call but `read`
  /// may invalidate it.
  Piece getPiece(uint64_t offset, uint64_t length) const;
  Bytes read(uint64_t offset, uint64_t length) const;
  Hash hash(uint64_t offset, uint64_t length);
  bool equals(uint64_t offset, Contents &other, uint64_t otherOffset,
              uint64_t length);

private:
  using Pieces = std::map<uint64_t, Piece>;

  bool fitsArray(uint64_t offset, uint64_t length) const {
    return pieces.empty() && offset + length <= kMostPlainBytes;
  }
  /// Grows the array to hold the range.
  MutableArrayRef<uint8_t> getArray(uint64_t offset, uint64_t length);
  void dropArray();
  Pieces::iterator insert(Pieces::iterator next, uint64_t offset, Piece piece);
  /// Returns the first piece from `offset` on.
  Pieces::iterator splitAt(uint64_t offset);
  /// Pieces that stay valid, with each run of short ones joined.
  SmallVector<Piece, 2> gather(uint64_t offset, uint64_t length) const;
  void charge(uint64_t bytes);

  Footprint *footprint;
  /// Of the bytes that neither the array nor a piece holds.
  Hash pattern = kUndefinedPattern;
  /// One of these two is empty. Pieces are by first byte, and do not overlap.
  SmallVector<uint8_t, 0> array;
  Pieces pieces;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_CONTENTS_H
