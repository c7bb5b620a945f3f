#include "Simulator/Storage.h"

namespace weir::sim {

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

/// Whether `position` is in `mask`. Shortens `length` to where that changes.
static bool isMasked(const Mask &mask, uint64_t position, uint64_t &length) {
  const Range *next = findFrom(mask, position);
  if (next == mask.end())
    return false;
  bool isInside = next->begin <= position;
  length = std::min(length, (isInside ? next->end : next->begin) - position);
  return isInside;
}

Bytes Span::read() const { return storage->contents.read(offset, length); }

Hash Span::hash() const { return storage->contents.hash(offset, length); }

Mask Span::getUnwritten() const {
  return storage->getUnwritten(offset, length);
}

Hash Span::hashOutside(const Mask &mask, uint64_t start) const {
  Hash hash = 0;
  uint64_t at = start, end = start + length;
  for (const Range *next = findFrom(mask, start); at < end; at = next++->end) {
    uint64_t stop = next == mask.end() ? end : std::min(end, next->begin);
    if (at < stop)
      hash = mix(hash, storage->contents.hash(offset + at - start, stop - at));
    if (stop == end)
      break;
  }
  return hash;
}

void Storage::reset(Hash newPattern) {
  contents.reset(newPattern);
  // This gives their memory back to the footprint.
  for (Overwrite &write : overwrites)
    if (write.replaced)
      write.replaced->contents.reset(newPattern);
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
  if (droppable) {
    Snapshot replaced = {Contents(contents.getFootprint()),
                         getUnwritten(offset, length)};
    replaced.contents.copy(0, contents, offset, length);
    overwrites.push_back({offset, length, std::move(replaced)});
  } else if (!overwrites.empty()) {
    overwrites.push_back({offset, length, std::nullopt});
  }
  markWritten(offset, length);
}

SmallVector<Piece, 2> Storage::getAllowed(uint64_t offset,
                                          uint64_t &length) const {
  SmallVector<Piece, 2> allowed = {contents.getPiece(offset, length)};
  length = allowed.back().length;
  for (const Overwrite &write : llvm::reverse(overwrites)) {
    if (offset < write.offset) {
      length = std::min(length, write.offset - offset);
      continue;
    }
    uint64_t inside = offset - write.offset;
    if (inside >= write.length)
      continue;
    length = std::min(length, write.length - inside);
    if (!write.replaced)
      break;
    if (isMasked(write.replaced->unwritten, inside, length))
      return {};
    allowed.push_back(write.replaced->contents.getPiece(inside, length));
    length = allowed.back().length;
  }
  return allowed;
}

std::optional<uint64_t> Storage::findDifference(uint64_t offset, Span other) {
  Contents &theirs = other.storage->contents;
  Mask free = getUnwritten(offset, other.length), lost = other.getUnwritten();
  if (covers(free, lost) &&
      contents.equals(offset, theirs, other.offset, other.length))
    return std::nullopt;

  for (uint64_t at = 0, length; at < other.length; at += length) {
    length = other.length - at;
    if (isMasked(free, at, length))
      continue;
    bool isLost = isMasked(lost, at, length);
    Piece wanted = contents.getPiece(offset + at, length),
          found = theirs.getPiece(other.offset + at, wanted.length);
    length = found.length;
    // Only a difference is worth a search of the overwrites.
    if (uint64_t same =
            isLost ? 0 : findMismatch(found, wanted).value_or(length)) {
      length = same;
      continue;
    }
    SmallVector<Piece, 2> allowed = getAllowed(offset + at, length);
    if (allowed.empty())
      continue;
    if (isLost)
      return at;
    if (std::optional<uint64_t> mismatch =
            findMismatch(found.slice(0, length), allowed))
      return at + *mismatch;
  }
  return std::nullopt;
}

} // namespace weir::sim
