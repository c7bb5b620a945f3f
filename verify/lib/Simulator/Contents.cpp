#include "Simulator/Contents.h"

namespace weir::sim {

/// About the size of a node of the map.
static constexpr uint64_t kBytesOfAPiece = 128;

/// Bytes that several pieces share count for each.
static uint64_t countHeldBytes(const Piece &piece) {
  return kBytesOfAPiece +
         (piece.owner ? std::min<uint64_t>(piece.length, piece.unit.size())
                      : 0);
}

static void appendBytes(Bytes &bytes, const Piece &piece) {
  bytes.resize_for_overwrite(bytes.size() + piece.length);
  piece.read(0, MutableArrayRef(bytes).take_back(piece.length));
}

void Contents::charge(uint64_t bytes) {
  footprint->bytes += bytes;
  footprint->peak = std::max(footprint->peak, footprint->bytes);
}

MutableArrayRef<uint8_t> Contents::getArray(uint64_t offset, uint64_t length) {
  if (size_t known = array.size(), end = offset + length; end > known) {
    charge(end - known);
    array.resize_for_overwrite(end);
    Piece::ofPattern(pattern, 0, end)
        .read(known, MutableArrayRef(array).drop_front(known));
  }
  return MutableArrayRef(array).slice(offset, length);
}

void Contents::dropArray() {
  footprint->bytes -= array.size();
  array.clear();
}

Contents::Pieces::iterator Contents::insert(Pieces::iterator next,
                                            uint64_t offset, Piece piece) {
  charge(countHeldBytes(piece));
  return pieces.emplace_hint(next, offset, std::move(piece));
}

Contents::Pieces::iterator Contents::splitAt(uint64_t offset) {
  auto next = pieces.lower_bound(offset);
  if (next == pieces.begin())
    return next;
  auto &[start, piece] = *std::prev(next);
  if (start + piece.length <= offset)
    return next;
  Piece rest = piece.slice(offset - start);
  footprint->bytes -= countHeldBytes(piece);
  piece.length = offset - start;
  charge(countHeldBytes(piece));
  return insert(next, offset, std::move(rest));
}

void Contents::reset(Hash newPattern) {
  pattern = newPattern;
  dropArray();
  for (auto &[start, piece] : pieces)
    footprint->bytes -= countHeldBytes(piece);
  pieces.clear();
}

void Contents::write(uint64_t offset, const Piece &piece) {
  if (!piece.length)
    return;
  if (fitsArray(offset, piece.length))
    return piece.read(0, getArray(offset, piece.length));
  if (!array.empty()) {
    insert(pieces.end(), 0, Piece::owning(array, array.size()));
    dropArray();
  }
  splitAt(offset + piece.length);
  auto next = splitAt(offset);
  while (next != pieces.end() && next->first < offset + piece.length) {
    footprint->bytes -= countHeldBytes(next->second);
    next = pieces.erase(next);
  }
  insert(next, offset, piece);
}

void Contents::fill(uint64_t offset, uint64_t length, ArrayRef<Piece> parts) {
  uint64_t done = 0;
  for (const Piece &part : parts) {
    Piece fitting = part.slice(0, length - done);
    write(offset + done, fitting);
    done += fitting.length;
  }
  for (; done && done < length && !footprint->isPastLimit(); done *= 2)
    copy(offset + done, *this, offset, std::min(done, length - done));
}

Piece Contents::getPiece(uint64_t offset, uint64_t length) const {
  if (offset < array.size())
    return Piece::borrowing(array, array.size()).slice(offset, length);
  auto next = pieces.upper_bound(offset);
  if (next != pieces.begin())
    if (auto &[start, piece] = *std::prev(next); offset - start < piece.length)
      return piece.slice(offset - start, length);
  if (next != pieces.end())
    length = std::min(length, next->first - offset);
  return Piece::ofPattern(pattern, offset, length);
}

SmallVector<Piece, 2> Contents::gather(uint64_t offset, uint64_t length) const {
  SmallVector<Piece, 2> gathered;
  Bytes joined;
  auto flush = [&] {
    if (!joined.empty())
      gathered.push_back(Piece::owning(joined, joined.size()));
    joined.clear();
  };
  for (uint64_t at = offset, end = offset + length; at < end;) {
    Piece piece = getPiece(at, end - at);
    bool isJoined = at < array.size() || piece.length < kBytesOfAPiece;
    at += piece.length;
    // A slice keeps all of its unit alive, so units are short.
    if (!isJoined || joined.size() >= kMostPlainBytes)
      flush();
    if (isJoined)
      appendBytes(joined, piece);
    else
      gathered.push_back(std::move(piece));
  }
  flush();
  return gathered;
}

void Contents::copy(uint64_t offset, Contents &source, uint64_t sourceOffset,
                    uint64_t length) {
  if (!length)
    return;
  if (fitsArray(offset, length) && source.fitsArray(sourceOffset, length)) {
    // Growing the target may move the source, if they are one array.
    (void)source.getArray(sourceOffset, length);
    uint8_t *target = getArray(offset, length).data();
    std::memmove(target, &source.array[sourceOffset], length);
    return;
  }
  for (const Piece &piece : source.gather(sourceOffset, length)) {
    write(offset, piece);
    offset += piece.length;
  }
}

Bytes Contents::read(uint64_t offset, uint64_t length) const {
  Bytes bytes;
  while (bytes.size() < length)
    appendBytes(bytes, getPiece(offset + bytes.size(), length - bytes.size()));
  return bytes;
}

Hash Contents::hash(uint64_t offset, uint64_t length) {
  if (length && fitsArray(offset, length))
    return hashOf(getArray(offset, length));
  if (length <= kMostPlainBytes)
    return hashOf(read(offset, length));
  Residue residue;
  for (uint64_t done = 0; done < length;) {
    Piece piece = getPiece(offset + done, length - done);
    residue.append(piece.getResidue());
    done += piece.length;
  }
  return mix(length, residue.value);
}

bool Contents::equals(uint64_t offset, Contents &other, uint64_t otherOffset,
                      uint64_t length) {
  if (length && fitsArray(offset, length) &&
      other.fitsArray(otherOffset, length)) {
    (void)other.getArray(otherOffset, length);
    ArrayRef<uint8_t> own = getArray(offset, length);
    return own.equals(other.getArray(otherOffset, length));
  }
  for (uint64_t done = 0; done < length;) {
    Piece own = getPiece(offset + done, length - done),
          found = other.getPiece(otherOffset + done, own.length);
    if (findMismatch(found, own))
      return false;
    done += found.length;
  }
  return true;
}

} // namespace weir::sim
