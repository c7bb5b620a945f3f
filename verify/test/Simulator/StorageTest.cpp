// Storage against plain arrays, and at sizes that no array could have.

#include "Simulator/Storage.h"
#include "Fixture.h"

namespace weir::sim {
namespace {

constexpr uint64_t kGiB = uint64_t(1) << 30;

class StorageTest : public testing::Test {
protected:
  Contents holding(const Piece &piece) {
    Contents contents(footprint);
    contents.write(0, piece);
    return contents;
  }

  Footprint footprint;
};

/// A storage, and byte for byte what it should hold.
struct Mirrored {
  Mirrored(Footprint &footprint, uint64_t size)
      : storage(footprint), bytes(size), excuses(size), isUnwritten(size) {
    Piece::ofPattern(kUndefinedPattern, 0, size).read(0, bytes);
  }

  void noteWrite(uint64_t offset, uint64_t length, bool droppable) {
    storage.noteWrite(offset, length, droppable);
    for (uint64_t at = offset; at < offset + length; ++at) {
      if (droppable)
        excuses[at].push_back(isUnwritten[at] ? -1 : bytes[at]);
      else
        excuses[at].clear();
      isUnwritten[at] = false;
    }
  }

  void write(uint64_t offset, const Piece &piece, bool droppable) {
    noteWrite(offset, piece.length, droppable);
    storage.contents.write(offset, piece);
    if (piece.isPattern())
      return piece.read(0, MutableArrayRef(bytes).slice(offset, piece.length));
    for (uint64_t at = 0; at < piece.length; ++at)
      bytes[offset + at] = piece.unit[at % piece.unit.size()];
  }

  void copy(uint64_t offset, Mirrored &source, uint64_t from, uint64_t length,
            bool droppable) {
    noteWrite(offset, length, droppable);
    storage.contents.copy(offset, source.storage.contents, from, length);
    std::memmove(bytes.data() + offset, source.bytes.data() + from, length);
  }

  void discard(uint64_t offset, uint64_t length) {
    storage.markUnwritten(offset, length);
    std::fill_n(isUnwritten.begin() + offset, length, true);
  }

  std::optional<uint64_t> findDifference(uint64_t offset, const Mirrored &other,
                                         uint64_t length) const {
    for (uint64_t at = offset; at < offset + length; ++at) {
      int found = other.isUnwritten[at] ? -1 : other.bytes[at];
      if (!isUnwritten[at] && bytes[at] != found &&
          !llvm::is_contained(excuses[at], -1) &&
          !llvm::is_contained(excuses[at], found))
        return at - offset;
    }
    return std::nullopt;
  }

  Storage storage;
  std::vector<uint8_t> bytes;
  /// The values that droppable writes have replaced. -1 is unwritten.
  std::vector<SmallVector<int, 2>> excuses;
  std::vector<uint8_t> isUnwritten;
};

/// From so few sources that pieces often agree.
Piece choosePiece(Random &random, uint64_t length) {
  if (random.below(2))
    return Piece::ofPattern(random.below(2),
                            random.below(2) * random.below(1 << 13), length);
  std::vector<uint8_t> unit(1 + random.below(random.below(4) ? 4 : 600));
  for (uint8_t &byte : unit)
    byte = random.below(2);
  return Piece::owning(unit, length);
}

TEST_F(StorageTest, BehavesLikeAnArray) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    uint64_t size = seed % 4 ? 4 * kMostPlainBytes : 64;
    auto chooseRange = [&] {
      uint64_t length = random.below(random.below(3) ? size : 20);
      return std::pair(random.below(size - length + 1), length);
    };
    Mirrored sides[2] = {{footprint, size}, {footprint, size}};
    for (int step = 0; step < 60; ++step) {
      SCOPED_TRACE(formatv("seed {0}, step {1}", seed, step).str());
      auto [offset, length] = chooseRange();
      size_t side = random.below(2);
      Mirrored &own = sides[side], &other = sides[1 - side];
      bool droppable = random.below(2);
      switch (random.below(8)) {
      case 0:
        own.discard(offset, length / 4);
        break;
      case 1:
        own.copy(offset, sides[random.below(2)],
                 random.below(size - length + 1), length, droppable);
        break;
      case 2:
      case 3:
      case 4:
        own.copy(offset, other, offset, length, droppable);
        break;
      default:
        own.write(offset, choosePiece(random, length), droppable);
      }

      std::tie(offset, length) = chooseRange();
      Span span = {&own.storage, offset, length};
      ArrayRef<uint8_t> bytes = ArrayRef(own.bytes).slice(offset, length);
      ASSERT_TRUE(bytes.equals(span.read()));
      ASSERT_EQ(span.hash(),
                holding(Piece::owning(bytes, length)).hash(0, length));
      Span counterpart = {&other.storage, offset, length};
      ASSERT_EQ(span.hash() == counterpart.hash(),
                bytes.equals(ArrayRef(other.bytes).slice(offset, length)));
      ASSERT_EQ(own.storage.findDifference(offset, counterpart),
                own.findDifference(offset, other, length));
    }
  }
}

TEST_F(StorageTest, TracksUnwrittenBytesLikeABitmap) {
  Random random(1);
  Storage storage(footprint);
  std::array<bool, 32> unwritten = {};
  for (int step = 0; step < 500; ++step) {
    size_t offset = random.below(32), length = random.below(33 - offset);
    bool isDiscard = random.below(2);
    if (isDiscard)
      storage.markUnwritten(offset, length);
    else
      storage.noteWrite(offset, length, /*droppable=*/false);
    std::fill_n(unwritten.begin() + offset, length, isDiscard);
    Mask expected;
    for (uint64_t at = 3; at < 29; ++at)
      if (unwritten[at])
        append(expected, {at - 3, at - 2});
    ASSERT_TRUE(storage.getUnwritten(3, 26) == expected);
  }
}

TEST_F(StorageTest, AWeightIsTheSameHoweverItArrives) {
  constexpr uint64_t kSize = 16 * kGiB, kCut = 5 * kGiB + 3;
  Contents weight = holding(Piece::ofPattern(1, 0, kSize)), staging(footprint),
           target(footprint);
  staging.copy(7, weight, kCut, kSize - kCut);
  target.copy(64 + kCut, staging, 7, kSize - kCut);
  target.copy(64, weight, 0, kCut);
  Bytes same = weight.read(kCut - 5000, 9999);
  target.write(64 + kCut - 5000, Piece::owning(same, same.size()));
  EXPECT_EQ(target.hash(64, kSize), weight.hash(0, kSize));
  EXPECT_TRUE(target.equals(64, weight, 0, kSize));

  target.write(64 + kCut, Piece::owning(uint8_t(same[5000] ^ 1), 1));
  EXPECT_NE(target.hash(64, kSize), weight.hash(0, kSize));
  EXPECT_FALSE(target.equals(64, weight, 0, kSize));
  EXPECT_LT(footprint.peak, 1u << 16);
}

TEST_F(StorageTest, WeightsAndOffsetsDiffer) {
  for (uint64_t length : {uint64_t(8), uint64_t(1) << 13, 4 * kGiB}) {
    std::set<Hash> hashes;
    for (Hash key = 0; key < 8; ++key) {
      Contents weight = holding(Piece::ofPattern(key, 0, kUnbounded));
      EXPECT_TRUE(hashes.insert(weight.hash(0, length)).second);
      for (unsigned bit = 0; bit < 48; ++bit)
        EXPECT_TRUE(
            hashes.insert(weight.hash(uint64_t(1) << bit, length)).second);
    }
  }
}

TEST_F(StorageTest, SwappedHalvesDiffer) {
  for (unsigned bit = 12; bit < 47; ++bit) {
    uint64_t half = uint64_t(1) << bit;
    Contents weight = holding(Piece::ofPattern(1, 0, 2 * half)),
             swapped(footprint);
    swapped.copy(0, weight, half, half);
    swapped.copy(half, weight, 0, half);
    EXPECT_NE(swapped.hash(0, 2 * half), weight.hash(0, 2 * half));
  }
}

TEST_F(StorageTest, ASplatIsTheSameInAnyUnit) {
  Contents narrow = holding(Piece::owning({1, 2}, kGiB)),
           wide = holding(Piece::owning({2, 1, 2, 1, 2, 1}, kGiB + 1));
  EXPECT_EQ(narrow.hash(0, kGiB), wide.hash(1, kGiB));
  EXPECT_TRUE(narrow.equals(0, wide, 1, kGiB));
  EXPECT_NE(narrow.hash(0, kGiB), wide.hash(0, kGiB));
}

TEST_F(StorageTest, EachByteOfALargeDroppableWriteMayBeOldOrNew) {
  constexpr uint64_t kSize = 1024 * kGiB;
  Storage wanted(footprint), found(footprint);
  wanted.contents.write(0, Piece::owning({0, 0}, kSize));
  wanted.noteWrite(0, kSize, /*droppable=*/true);
  wanted.contents.write(0, Piece::owning({1, 1, 1}, kSize));
  found.contents.write(0, Piece::owning({0, 1}, kSize));
  EXPECT_EQ(wanted.findDifference(0, {&found, 0, kSize}), std::nullopt);
  found.contents.write(kSize - 9, Piece::owning({1, 2}, 2));
  EXPECT_EQ(wanted.findDifference(0, {&found, 0, kSize}), kSize - 8);
}

TEST_F(StorageTest, OverwrittenBytesLeaveTheFootprint) {
  Random random(3);
  Contents contents(footprint);
  for (int step = 0; step < 200; ++step)
    contents.write(random.below(100 * step + 1),
                   choosePiece(random, random.below(2000)));
  contents.write(0, Piece::ofPattern(1, 0, kGiB));
  EXPECT_LT(footprint.bytes, 256u);
  contents.reset(0);
  EXPECT_EQ(footprint.bytes, 0u);
}

class LargeModelTest : public SimulatorTest {
protected:
  /// Gives a kernel the 16 GiB at `offset` in a composite.
  static std::string usePacked(uint64_t offset) {
    return formatv(R"(%packed = util.buffer.constant : !util.buffer =
        #util.composite<34359738371xi8, [dense<0> : vector<3xi8>,
          dense_resource<w> : tensor<4294967296xf32>,
          dense_resource<v> : tensor<4294967296xf32>]>
      %all = arith.constant 34359738371 : index
      %file = stream.file.constant %packed[%c0 for %all]
        : !util.buffer{{%all} -> !stream.file
      %m = stream.resource.alloc uninitialized : R{{%n}
      %at = arith.constant {0} : i64
      %t = stream.file.read %file[%at], %m[%c0], %n : !stream.file -> R{{%n} => T
      %w = stream.timepoint.await %t => %m : R{{%n})",
                   offset);
  }

  static std::string withKernel(const std::string &weight) {
    return "%n = arith.constant 17179869184 : index\n" + weight + R"(
      %h = stream.async.dispatch @ex::@k(%w[%c0 to %n for %n]) : (R{%n}) -> R{%n}
      %r = stream.async.dispatch @ex::@k(%h[%c0 to %n for %n]) : (R{%n}) -> R8)";
  }
};

TEST_F(LargeModelTest, PackedWeightsAreCompared) {
  std::string alone = withKernel("%w = stream.async.constant : R{%n} = "
                                 "dense_resource<w> : tensor<4294967296xf32>");
  EXPECT_THAT(explain(alone, withKernel(usePacked(3))), IsEmpty());
  for (uint64_t offset : {uint64_t(2), 3 + kGiB, 3 + 16 * kGiB})
    EXPECT_THAT(explain(alone, withKernel(usePacked(offset))),
                ElementsAre(Cause::OtherValue));
}

TEST_F(LargeModelTest, AGivenSplatMayBeLarge) {
  inputs.arguments = {"4294967296xi32=7"};
  EXPECT_EQ(printResult(R"(%n = arith.constant 17179869184 : index
    %at = arith.constant 17179869176 : index
    %r = stream.async.slice %a[%at to %n] : R{%n} -> R8)"),
            "8 bytes: 0700000007000000");
}

TEST_F(LargeModelTest, OnlyMaterialisedBytesCountTowardsTheLimit) {
  // The pieces of each copy share their bytes, but each counts.
  EXPECT_THAT(printResult(R"(%n = arith.constant 17179869184 : index
    %w = stream.async.constant : R{%n} =
      #util.composite<2xi8, [dense<[1, 2]> : vector<2xi8>]>
    %r = stream.async.slice %w[%c0 to %c8] : R{%n} -> R8)"),
              HasSubstr("1 GiB of materialised bytes"));
}

} // namespace
} // namespace weir::sim
