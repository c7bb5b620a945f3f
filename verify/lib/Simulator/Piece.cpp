// A pattern starts with `kMostPlainBytes` of hashed words, which need no
// seeking. It goes on with the base-256 digits of a fraction, whose numerator
// follows from the key. Those repeat only after about 2^63 bytes, and long
// division gives both the digits at any position and the number that they
// spell.

#include "Simulator/Piece.h"

#include "llvm/Support/Endian.h"

#include <numeric>

namespace weir::sim {

using Wide = unsigned __int128;

namespace {
template <uint64_t Prime>
struct Modulo {
  static constexpr uint64_t multiply(uint64_t left, uint64_t right) {
    return Wide(left) * right % Prime;
  }

  static constexpr uint64_t invert(uint64_t value) {
    uint64_t inverse = 1;
    for (uint64_t exponent = Prime - 2; exponent; exponent /= 2) {
      if (exponent % 2)
        inverse = multiply(inverse, value);
      value = multiply(value, value);
    }
    return inverse;
  }

  /// `value` times 256 to the power of `bytes`.
  static uint64_t shift(uint64_t value, uint64_t bytes) {
    static constexpr auto kSquares = [] {
      std::array<uint64_t, 64> squares = {256};
      for (size_t bit = 1; bit < squares.size(); ++bit)
        squares[bit] = multiply(squares[bit - 1], squares[bit - 1]);
      return squares;
    }();
    for (; bytes; bytes &= bytes - 1)
      value = multiply(value, kSquares[llvm::countr_zero(bytes)]);
    return value;
  }
};
} // namespace

/// Both are safe primes, so the powers of 256 take half of all values. The
/// modulus has 60 bits, so that the products of a block add up within 128.
static constexpr uint64_t kDenominator = 0xf1357aea2e62ab03,
                          kModulus = 0x0e7037ed1a0b445b;
using Remainders = Modulo<kDenominator>;
using Residues = Modulo<kModulus>;

void Residue::append(Residue next) {
  value = (Wide(value) * next.scale + next.value) % kModulus;
  scale = Residues::multiply(scale, next.scale);
}

static Residue reduceBytes(ArrayRef<uint8_t> bytes) {
  constexpr size_t kBlockWords = 8;
  static constexpr auto kWordScales = [] {
    std::array<uint64_t, kBlockWords + 1> scales = {1};
    for (size_t words = 1; words < scales.size(); ++words)
      scales[words] = (Wide(scales[words - 1]) << 64) % kModulus;
    return scales;
  }();
  uint64_t value = 0, scale = Residues::shift(1, bytes.size());
  while (size_t words = std::min(bytes.size() / 8, kBlockWords)) {
    Wide sum = Wide(value) * kWordScales[words];
    for (; words--; bytes = bytes.drop_front(8))
      sum += Wide(llvm::support::endian::read64be(bytes.data())) *
             kWordScales[words];
    value = sum % kModulus;
  }
  Wide last = value;
  for (uint8_t byte : bytes)
    last = last << 8 | byte;
  return {uint64_t(last % kModulus), scale};
}

static Residue reduceRepeats(ArrayRef<uint8_t> unit, uint64_t position,
                             uint64_t length) {
  ArrayRef<uint8_t> first =
      unit.drop_front(position % unit.size()).take_front(length);
  Residue residue = reduceBytes(first);
  length -= first.size();
  if (uint64_t count = length / unit.size())
    for (Residue power = reduceBytes(unit); count; count /= 2) {
      if (count % 2)
        residue.append(power);
      power.append(power);
    }
  residue.append(reduceBytes(unit.take_front(length % unit.size())));
  return residue;
}

static void readRepeats(ArrayRef<uint8_t> unit, uint64_t position,
                        MutableArrayRef<uint8_t> bytes) {
  ArrayRef<uint8_t> first =
      unit.drop_front(position % unit.size()).take_front(bytes.size());
  llvm::copy(first, bytes.begin());
  bytes = bytes.drop_front(first.size());
  llvm::copy(unit.take_front(bytes.size()), bytes.begin());
  for (size_t done = unit.size(); done < bytes.size(); done *= 2)
    std::copy_n(bytes.begin(), std::min(done, bytes.size() - done),
                bytes.begin() + done);
}

/// What is left of the division when it comes to the digit at `position`.
static uint64_t getRemainder(Hash key, uint64_t position) {
  return Remainders::shift(mix(key, kDenominator) % (kDenominator - 1) + 1,
                           position);
}

static void readDigits(Hash key, uint64_t position,
                       MutableArrayRef<uint8_t> bytes) {
  uint64_t remainder = getRemainder(key, position);
  for (size_t done = 0; done < bytes.size(); done += 8) {
    uint64_t word = (Wide(remainder) << 64) / kDenominator;
    remainder = -word * kDenominator;
    uint8_t digits[8];
    llvm::support::endian::write64be(digits, word);
    llvm::copy(ArrayRef(digits).take_front(bytes.size() - done), &bytes[done]);
  }
}

static Residue reduceDigits(Hash key, uint64_t position, uint64_t length) {
  // first * 256^length = digits * kDenominator + last
  constexpr uint64_t kInverse = Residues::invert(kDenominator % kModulus);
  uint64_t first = getRemainder(key, position),
           last = Remainders::shift(first, length),
           scale = Residues::shift(1, length);
  uint64_t product =
      Residues::multiply(first, scale) + kModulus - last % kModulus;
  return {Residues::multiply(product, kInverse), scale};
}

static uint64_t countHashedBytes(uint64_t position, uint64_t length) {
  return std::min(length,
                  kMostPlainBytes - std::min(position, kMostPlainBytes));
}

static void readPattern(Hash key, uint64_t position,
                        MutableArrayRef<uint8_t> bytes) {
  size_t hashed = countHashedBytes(position, bytes.size());
  for (size_t done = 0; done < hashed;) {
    uint64_t at = position + done;
    Hash word = mix(key, at / 8);
    if (at % 8 == 0 && hashed - done >= 8) {
      llvm::support::endian::write64le(&bytes[done], word);
      done += 8;
    } else {
      bytes[done++] = word >> (at % 8 * 8);
    }
  }
  if (hashed < bytes.size())
    readDigits(key, position + hashed, bytes.drop_front(hashed));
}

Piece Piece::owning(ArrayRef<uint8_t> unit, uint64_t length) {
  std::shared_ptr<uint8_t[]> owner(new uint8_t[unit.size()]);
  llvm::copy(unit, owner.get());
  return {length, 0, 0, {owner.get(), unit.size()}, owner};
}

Piece Piece::slice(uint64_t offset, uint64_t mostBytes) const {
  return {std::min(length - offset, mostBytes), position + offset, key, unit,
          owner};
}

void Piece::read(uint64_t offset, MutableArrayRef<uint8_t> bytes) const {
  if (isPattern())
    readPattern(key, position + offset, bytes);
  else
    readRepeats(unit, position + offset, bytes);
}

Residue Piece::getResidue() const {
  if (!isPattern())
    return reduceRepeats(unit, position, length);
  SmallVector<uint8_t, kMostPlainBytes> hashed;
  hashed.resize_for_overwrite(countHashedBytes(position, length));
  read(0, hashed);
  Residue residue = reduceBytes(hashed);
  residue.append(
      reduceDigits(key, position + hashed.size(), length - hashed.size()));
  return residue;
}

static bool haveOneSource(const Piece &left, const Piece &right) {
  return left.key == right.key && left.position == right.position &&
         left.unit.data() == right.unit.data() &&
         left.unit.size() == right.unit.size();
}

static std::optional<uint64_t> scanForMismatch(const Piece &found,
                                               ArrayRef<Piece> choices) {
  constexpr uint64_t kChunk = 256;
  uint8_t own[kChunk], other[kChunk], isMatched[kChunk];
  for (uint64_t done = 0; done < found.length; done += kChunk) {
    size_t count = std::min(kChunk, found.length - done);
    found.read(done, {own, count});
    std::fill_n(isMatched, count, 0);
    for (const Piece &choice : choices) {
      choice.read(done, {other, count});
      for (size_t at = 0; at < count; ++at)
        isMatched[at] |= own[at] == other[at];
    }
    if (size_t at = std::find(isMatched, isMatched + count, 0) - isMatched;
        at < count)
      return done + at;
  }
  return std::nullopt;
}

/// Pieces that repeat and match for one common period match for ever.
static bool matchesRepeats(const Piece &found, ArrayRef<Piece> choices) {
  SmallVector<Piece, 2> repeats;
  uint64_t period = found.unit.size();
  for (const Piece &choice : choices) {
    if (choice.isPattern())
      continue;
    repeats.push_back(choice);
    uint64_t size = choice.unit.size();
    period = llvm::SaturatingMultiply(period / std::gcd(period, size), size);
  }
  return !scanForMismatch(found.slice(0, period), repeats);
}

std::optional<uint64_t> findMismatch(const Piece &found,
                                     ArrayRef<Piece> choices) {
  if (llvm::any_of(
          choices,
          [&](const Piece &choice) { return haveOneSource(found, choice); }) ||
      (!found.isPattern() && matchesRepeats(found, choices)))
    return std::nullopt;
  // Unrelated sequences part within a few bytes, so this ends early.
  return scanForMismatch(found, choices);
}

} // namespace weir::sim
