// Hashes that are the same in every process, so that a seed replays anywhere.

#ifndef WEIR_SIMULATOR_HASH_H
#define WEIR_SIMULATOR_HASH_H

#include "Support/MLIR.h"

#include "llvm/Support/xxhash.h"

namespace weir::sim {

using Hash = uint64_t;

/// Appends `value` to `hash`. The order of appending matters.
constexpr Hash mix(Hash hash, uint64_t value) {
  Hash x =
      (hash ^ (hash >> 29)) * 0xd6e8feb86659fd93 + value + 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

template <typename... Rest>
constexpr Hash mix(Hash hash, uint64_t first, uint64_t second, Rest... rest) {
  return mix(mix(hash, first), second, rest...);
}

inline Hash hashOf(ArrayRef<uint8_t> bytes) { return llvm::xxh3_64bits(bytes); }
inline Hash hashOf(StringRef text) { return llvm::xxh3_64bits(text); }
inline Hash hashName(Operation *op) {
  return hashOf(op->getName().getStringRef());
}

inline Hash hashBits(const APInt &bits) {
  Hash hash = bits.getBitWidth();
  for (uint64_t word : ArrayRef(bits.getRawData(), bits.getNumWords()))
    hash = mix(hash, word);
  return hash;
}

/// A stream of choices.
class Random {
public:
  explicit Random(Hash seed) : state(seed) {}
  size_t below(size_t limit) { return (state = mix(state, 1)) % limit; }

private:
  Hash state;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_HASH_H
