// A stream of decisions, read from bytes.

#ifndef WEIR_FUZZ_CHOICES_H
#define WEIR_FUZZ_CHOICES_H

#include "Support/MLIR.h"

#include <random>

namespace weir::fuzz {

using Bytes = std::vector<uint8_t>;

/// Each decision takes one byte. Past the end every decision is zero, which
/// stands for the simplest option.
class Choices {
public:
  explicit Choices(ArrayRef<uint8_t> bytes) : bytes(bytes) {}

  unsigned below(size_t count) {
    unsigned byte = bytes.empty() ? 0 : bytes.consume_front();
    return byte % count;
  }
  bool oneIn(unsigned count) { return below(count) == count - 1; }
  template <typename Range>
  auto pick(const Range &options) {
    return *std::next(std::begin(options), below(std::size(options)));
  }

  bool isEmpty() const { return bytes.empty(); }

  /// Sets the next `count` bytes aside as a stream of their own.
  Choices take(size_t count) {
    Choices part(bytes.take_front(count));
    bytes = bytes.drop_front(part.bytes.size());
    return part;
  }

private:
  ArrayRef<uint8_t> bytes;
};

/// The same bytes on every platform.
inline Bytes makeBytes(uint64_t seed, size_t count) {
  std::mt19937_64 random(seed);
  Bytes bytes(count);
  for (uint8_t &byte : bytes)
    byte = random() >> 56;
  return bytes;
}

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CHOICES_H
