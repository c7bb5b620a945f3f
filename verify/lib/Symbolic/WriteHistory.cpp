#include "Symbolic/WriteHistory.h"

namespace weir::prover {

void WriteHistory::add(const Cell *cell, const Piece &piece) {
  Record &record = records[cell->birth];
  record.hasSeveralMoments |=
      piece.isInLoop() || (!record.pieces.empty() &&
                           record.pieces.back().second.done != piece.done);
  record.pieces.emplace_back(count++, piece);
}

void WriteHistory::link(const Cell *view, const Ref &source) {
  Record &record = records[view->birth];
  record.sources.emplace_back(source.cell->birth, source.offset);
  record.hasSeveralMoments = true;
}

SmallVector<Piece, 0> WriteHistory::find(unsigned birth, Range range) const {
  auto own = records.find(birth);
  if (own == records.end() || !own->second.hasSeveralMoments)
    return {};
  std::map<size_t, Piece> found;
  MapVector<unsigned, Term> starts;
  starts[birth] = range.offset;
  for (size_t next = 0; next < starts.size(); ++next) {
    auto [cell, start] = starts.begin()[next];
    auto entry = records.find(cell);
    if (entry == records.end())
      continue;
    for (auto [position, piece] : entry->second.pieces) {
      // A source may be reached at several offsets, so all of it counts.
      if (next == 0 && terms.overlap(piece.range, range)->isFalse())
        continue;
      piece.range.offset = terms.subtract(piece.range.offset, start);
      found.emplace(position, piece);
    }
    for (auto [source, offset] : entry->second.sources)
      starts.try_emplace(source, terms.add(start, offset));
  }
  return llvm::to_vector<0>(llvm::make_second_range(found));
}

} // namespace weir::prover
