#include "Simulator/Storage.h"

#include "llvm/Support/Endian.h"

namespace weir::sim {

void fillPattern(MutableArrayRef<uint8_t> bytes, Hash key, uint64_t position) {
  for (size_t done = 0; done < bytes.size();) {
    uint64_t at = position + done;
    Hash word = mix(key, at / 8);
    if (at % 8 == 0 && bytes.size() - done >= 8) {
      llvm::support::endian::write64le(&bytes[done], word);
      done += 8;
    } else {
      bytes[done++] = word >> (at % 8 * 8);
    }
  }
}

void append(Mask &mask, Range range) {
  if (!mask.empty() && mask.back().end == range.begin)
    mask.back().end = range.end;
  else if (range.begin != range.end)
    mask.push_back(range);
}

/// The first range of `mask` that ends after `position`.
static const Range *findFrom(const Mask &mask, uint64_t position) {
  return llvm::partition_point(
      mask, [&](Range range) { return range.end <= position; });
}

bool covers(const Mask &outer, const Mask &inner) {
  return llvm::all_of(inner, [&](Range range) {
    const Range *found = findFrom(outer, range.begin);
    return found != outer.end() && found->begin <= range.begin &&
           range.end <= found->end;
  });
}

MutableArrayRef<uint8_t> Span::getBytes() const {
  return storage->getBytes(offset, length);
}

Mask Span::getUnwritten() const {
  return storage->getUnwritten(offset, length);
}

Hash Span::hashOutside(const Mask &mask, uint64_t start) const {
  Hash hash = 0;
  uint64_t at = start, end = start + length;
  for (const Range *next = findFrom(mask, start); at < end; at = next++->end) {
    uint64_t stop = next == mask.end() ? end : std::min(end, next->begin);
    if (at < stop)
      hash =
          mix(hash, hashOf(storage->getBytes(offset + at - start, stop - at)));
    if (stop == end)
      break;
  }
  return hash;
}

MutableArrayRef<uint8_t> Storage::getBytes(uint64_t offset, uint64_t length) {
  if (!length)
    return {};
  if (size_t known = bytes.size(); offset + length > known) {
    bytes.resize_for_overwrite(offset + length);
    fillPattern(MutableArrayRef(bytes).drop_front(known), pattern, known);
  }
  return MutableArrayRef(bytes).slice(offset, length);
}

void Storage::reset(Hash newPattern) {
  pattern = newPattern;
  bytes.clear();
  unwritten.clear();
  overwrites.clear();
}

Mask Storage::getUnwritten(uint64_t offset, uint64_t length) const {
  Mask mask;
  uint64_t end = offset + length;
  for (auto next = unwritten.upper_bound(offset);
       next != unwritten.end() && next->second < end; ++next)
    append(mask, {std::max(next->second, offset) - offset,
                  std::min(next->first, end) - offset});
  return mask;
}

void Storage::markWritten(uint64_t offset, uint64_t length) {
  uint64_t end = offset + length;
  auto next = unwritten.upper_bound(offset);
  while (length && next != unwritten.end() && next->second < end) {
    if (next->second < offset)
      unwritten.emplace_hint(next, offset, next->second);
    if (next->first > end)
      next->second = end;
    else
      next = unwritten.erase(next);
  }
}

void Storage::markUnwritten(uint64_t offset, uint64_t length) {
  markWritten(offset, length);
  if (length)
    unwritten.emplace(offset + length, offset);
}

std::vector<int16_t> Storage::getSnapshot(uint64_t offset, uint64_t length) {
  ArrayRef<uint8_t> own = getBytes(offset, length);
  std::vector<int16_t> snapshot(own.begin(), own.end());
  for (Range range : getUnwritten(offset, length))
    std::fill_n(&snapshot[range.begin], range.end - range.begin, -1);
  return snapshot;
}

Storage::Histories::iterator Storage::splitAt(uint64_t offset) {
  auto next = histories.lower_bound(offset);
  if (next != histories.end() && next->first == offset)
    return next;
  return histories.emplace_hint(
      next, offset,
      next == histories.begin() ? History() : std::prev(next)->second);
}

void Storage::forEachHistory(uint64_t offset, uint64_t length,
                             function_ref<void(History &, Range)> visit) {
  if (!length)
    return;
  auto end = splitAt(offset + length);
  for (auto run = splitAt(offset); run != end; ++run)
    visit(run->second, {run->first, std::next(run)->first});
}

void Storage::replaceHistory(uint64_t offset, uint64_t length,
                             const Command *write) {
  if (!length)
    return;
  auto end = splitAt(offset + length), first = splitAt(offset);
  histories.erase(std::next(first), end);
  first->second.writes.assign(1, write);
  first->second.reads.clear();
}

void Storage::noteWrite(uint64_t offset, uint64_t length, bool droppable) {
  writtenEnd = std::max(writtenEnd, length ? offset + length : 0);
  if (droppable)
    overwrites.push_back({offset, length, getSnapshot(offset, length)});
  else if (!overwrites.empty())
    overwrites.push_back({offset, length, {}});
  markWritten(offset, length);
}

std::optional<uint64_t> Storage::findDifference(uint64_t offset, Span other) {
  // Growing one may move the other, if they are one storage.
  (void)other.getBytes();
  ArrayRef<uint8_t> own = getBytes(offset, other.length);
  if (own.equals(other.getBytes()) &&
      covers(getUnwritten(offset, other.length), other.getUnwritten()))
    return std::nullopt;

  std::vector<int16_t> wanted = getSnapshot(offset, other.length),
                       found = other.storage->getSnapshot(other.offset,
                                                          other.length);
  auto allows = [&](int16_t byte, uint64_t at) {
    return byte < 0 || byte == found[at];
  };
  std::vector<bool> excused(other.length);
  for (const Overwrite &write : overwrites) {
    uint64_t end = std::min(write.offset + write.length, offset + other.length);
    for (uint64_t at = std::max(write.offset, offset); at < end; ++at)
      excused[at - offset] =
          !write.replaced.empty() &&
          (excused[at - offset] ||
           allows(write.replaced[at - write.offset], at - offset));
  }
  for (uint64_t at = 0; at < other.length; ++at)
    if (!allows(wanted[at], at) && !excused[at])
      return at;
  return std::nullopt;
}

} // namespace weir::sim
