#include "Simulator/Packing.h"

#include "Simulator/Hash.h"

#include <map>

namespace weir::sim {

uint64_t layOut(MutableArrayRef<Slice> slices, uint64_t layout) {
  uint64_t total = 0;
  if (!layout) {
    for (Slice &slice : slices)
      slice.offset = std::exchange(total, total + slice.size);
    return total;
  }

  uint64_t variant = layout - 1, alignment = variant & 2 ? 64 : 1;
  bool isBackwards = variant & 1;
  auto getStart = [&](const Slice *s) {
    return isBackwards ? ~s->last : s->first;
  };
  auto getEnd = [&](const Slice *s) {
    return isBackwards ? ~s->first : s->last;
  };
  SmallVector<Slice *> order(llvm::make_pointer_range(slices));
  std::ranges::sort(order, {}, [&](const Slice *slice) {
    uint64_t number = slice - slices.begin();
    return std::pair(getStart(slice),
                     variant < 4 ? number : mix(layout, number));
  });

  // The gaps between the live slices, from first byte to end, and those slices
  // by the end of their intervals.
  std::map<uint64_t, uint64_t> gaps = {{0, UINT64_MAX}};
  std::multimap<int64_t, std::pair<uint64_t, uint64_t>> live;
  for (Slice *slice : order) {
    while (!live.empty() && live.begin()->first < getStart(slice)) {
      auto gap = gaps.insert(live.begin()->second).first;
      live.erase(live.begin());
      if (gap != gaps.begin() && std::prev(gap)->second == gap->first) {
        std::prev(gap)->second = gap->second;
        gap = std::prev(gaps.erase(gap));
      }
      if (auto next = std::next(gap);
          next != gaps.end() && next->first == gap->second) {
        gap->second = next->second;
        gaps.erase(next);
      }
    }
    uint64_t size = llvm::alignTo(slice->size, alignment);
    auto gap = llvm::find_if(
        gaps, [&](auto range) { return range.second - range.first >= size; });
    if (gap == gaps.end())
      return UINT64_MAX;
    if (!size)
      continue;
    auto [begin, end] = *gap;
    gaps.erase(gap);
    if (begin + size != end)
      gaps.emplace(begin + size, end);
    slice->offset = begin;
    live.insert({getEnd(slice), {begin, begin + size}});
    total = std::max(total, begin + size);
  }
  return total;
}

uint64_t findLeastTotal(ArrayRef<Slice> slices) {
  // Intervals are closed, so at one point the starts come before the ends.
  std::vector<std::tuple<int64_t, bool, uint64_t>> changes;
  for (const Slice &slice : slices) {
    if (slice.first > slice.last)
      continue;
    changes.emplace_back(slice.first, false, slice.size);
    changes.emplace_back(slice.last, true, slice.size);
  }
  llvm::sort(changes);
  uint64_t live = 0, most = 0;
  for (auto [point, isEnd, size] : changes)
    most = std::max(most, live = isEnd ? live - size : live + size);
  return most;
}

} // namespace weir::sim
