// A run of bytes that follows from a rule, so that its length costs nothing.

#ifndef WEIR_SIMULATOR_PIECE_H
#define WEIR_SIMULATOR_PIECE_H

#include "Simulator/Hash.h"

namespace weir::sim {

/// Up to this many bytes are cheaper to hold and to hash than to describe.
constexpr uint64_t kMostPlainBytes = 4096;

/// Bytes read as one big-endian number, modulo a prime. That of a whole follows
/// from those of its parts, wherever it is cut.
struct Residue {
  bool operator==(const Residue &) const = default;
  void append(Residue next);

  uint64_t value = 0;
  /// 256 to the power of the number of bytes.
  uint64_t scale = 1;
};

/// A stretch of an endless sequence: a unit of bytes that repeats, or else a
/// pseudo-random pattern. Real bytes are a unit that is used once.
struct Piece {
  static Piece ofPattern(Hash key, uint64_t position, uint64_t length) {
    return {length, position, key, {}, nullptr};
  }
  /// `unit` must not be empty, and must outlive the piece and its slices.
  static Piece borrowing(ArrayRef<uint8_t> unit, uint64_t length) {
    return {length, 0, 0, unit, nullptr};
  }
  static Piece owning(ArrayRef<uint8_t> unit, uint64_t length);

  bool isPattern() const { return unit.empty(); }
  /// At most `mostBytes`, from `offset` on.
  Piece slice(uint64_t offset, uint64_t mostBytes = UINT64_MAX) const;
  /// Fills `bytes` with those from `offset` on.
  void read(uint64_t offset, MutableArrayRef<uint8_t> bytes) const;
  Residue getResidue() const;

  uint64_t length = 0;
  /// Where in the sequence it starts.
  uint64_t position = 0;
  Hash key = 0;
  ArrayRef<uint8_t> unit;
  std::shared_ptr<const uint8_t[]> owner;
};

/// The first offset at which `found` differs from all of `choices`, none of
/// which is shorter than it. The answer is exact.
std::optional<uint64_t> findMismatch(const Piece &found,
                                     ArrayRef<Piece> choices);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_PIECE_H
