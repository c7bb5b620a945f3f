#include "Transforms/SliceOrder.h"
#include "Dialect/Stream/ResourceOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <map>

namespace weir {

using stream::ResourcePackOp;

namespace {
struct Slice {
  unsigned index;
  int64_t first, last;
  /// 0 if it is not a constant. Such slices are laid out apart.
  uint64_t bytes;
};
} // namespace

/// If each slice in turn takes the smallest gap that it fits.
static uint64_t findLength(ArrayRef<Slice> slices) {
  std::multimap<uint64_t, Slice> placed;
  uint64_t length = 0;
  for (const Slice &slice : slices) {
    uint64_t end = 0, smallestGap = UINT64_MAX;
    std::optional<uint64_t> best;
    for (const auto &[offset, other] : placed) {
      if (other.last < slice.first || slice.last < other.first)
        continue;
      if (offset >= end + slice.bytes && offset - end < smallestGap)
        std::tie(best, smallestGap) = std::pair(end, offset - end);
      end = std::max(end, offset + other.bytes);
    }
    placed.emplace(best.value_or(end), slice);
    length = std::max(length, best.value_or(end) + slice.bytes);
  }
  return length;
}

static void orderSlicesOf(ResourcePackOp pack) {
  ArrayAttr intervals = pack.getLifetimeIntervals();
  auto getEnd = [&](unsigned at) {
    return cast<IntegerAttr>(intervals[at]).getInt();
  };
  SmallVector<Slice> slices;
  for (Value size : pack.getDynamicSliceSizes()) {
    unsigned index = slices.size();
    slices.push_back(
        {index, getEnd(2 * index), getEnd(2 * index + 1),
         static_cast<uint64_t>(getConstantIntValue(size).value_or(0))});
  }
  uint64_t before = findLength(slices);
  llvm::sort(slices, [](const Slice &a, const Slice &b) {
    return std::pair(b.bytes, a.index) < std::pair(a.bytes, b.index);
  });
  if (findLength(slices) >= before)
    return;

  IRRewriter rewriter(pack);
  auto sorted = cast<ResourcePackOp>(rewriter.clone(*pack));
  SmallVector<Attribute> ends;
  SmallVector<Value> results(sorted->getResults());
  for (auto [position, slice] : llvm::enumerate(slices)) {
    llvm::append_range(ends,
                       intervals.getValue().slice(size_t{2} * slice.index, 2));
    sorted.getDynamicSliceSizesMutable()[position].set(
        pack.getDynamicSliceSizes()[slice.index]);
    results[1 + slice.index] = sorted.getPackedOffsets()[position];
  }
  sorted.setLifetimeIntervalsAttr(rewriter.getArrayAttr(ends));
  rewriter.replaceOp(pack, results);
}

void orderSlices(Operation *root) { root->walk(orderSlicesOf); }

} // namespace weir
