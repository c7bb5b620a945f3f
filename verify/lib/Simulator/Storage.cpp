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
  overwrites.clear();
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
                             function_ref<void(History &)> visit) {
  if (!length)
    return;
  auto end = splitAt(offset + length);
  for (auto run = splitAt(offset); run != end; ++run)
    visit(run->second);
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
    overwrites.push_back({offset, length, getBytes(offset, length).vec()});
  else if (!overwrites.empty())
    overwrites.push_back({offset, length, {}});
}

std::optional<uint64_t> Storage::findDifference(uint64_t offset,
                                                ArrayRef<uint8_t> other) {
  ArrayRef<uint8_t> own = getBytes(offset, other.size());
  if (own == other)
    return std::nullopt;
  std::vector<bool> excused(other.size());
  for (const Overwrite &write : overwrites) {
    uint64_t end = std::min(write.offset + write.length, offset + other.size());
    for (uint64_t at = std::max(write.offset, offset); at < end; ++at)
      excused[at - offset] =
          !write.replaced.empty() &&
          (excused[at - offset] ||
           write.replaced[at - write.offset] == other[at - offset]);
  }
  for (size_t at = 0; at < other.size(); ++at)
    if (own[at] != other[at] && !excused[at])
      return at;
  return std::nullopt;
}

} // namespace weir::sim
