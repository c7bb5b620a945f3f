// Which writes made the bytes of a view. Unlike the log that finds races, this
// outlasts branches, loops and the cells themselves, and forgets nothing.

#ifndef WEIR_SYMBOLIC_WRITEHISTORY_H
#define WEIR_SYMBOLIC_WRITEHISTORY_H

#include "Symbolic/State.h"
#include "Symbolic/Summary.h"

namespace weir::prover {

class WriteHistory {
public:
  explicit WriteHistory(Terms &terms) : terms(terms) {}

  /// The range of `piece` is in `cell`.
  void add(const Cell *cell, const Piece &piece);
  /// `view` may be the bytes of `source`, after a merge or in another trip.
  void link(const Cell *view, const Ref &source);
  /// The writes that may have reached `range` of the cell born at `birth`, in
  /// their order and relative to it. None if they all end at one moment.
  SmallVector<Piece, 0> find(unsigned birth, Range range) const;

private:
  struct Record {
    /// Each with its place among all writes.
    SmallVector<std::pair<size_t, Piece>, 1> pieces;
    /// Cells by their birth, with where the view starts in them.
    SmallVector<std::pair<unsigned, Term>, 0> sources;
    bool hasSeveralMoments = false;
  };

  Terms &terms;
  DenseMap<unsigned, Record> records;
  size_t count = 0;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_WRITEHISTORY_H
