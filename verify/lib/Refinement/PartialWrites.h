// A signal or a call may come after only some of the writes to the outside's
// storage, and the outside may then look at what those wrote.

#ifndef WEIR_REFINEMENT_PARTIALWRITES_H
#define WEIR_REFINEMENT_PARTIALWRITES_H

#include "Refinement/Outside.h"

namespace weir::prover {

class WriteMatcher {
public:
  explicit WriteMatcher(Outside &outside);

  /// `twins` has the moment of AFTER for each observer of BEFORE.
  void compare(const Handover &wanted, const Handover &actual, Term reach,
               ArrayRef<Time> twins);

private:
  /// The writes of one program to one storage.
  struct Writes {
    void add(const OutsideAccess &access, size_t position, Timeline &timeline);
    /// How many of them come before `handover`.
    size_t countBefore(const Handover &handover) const {
      return llvm::lower_bound(positions, handover.accessCount) -
             positions.begin();
    }

    SmallVector<Piece, 1> pieces;
    /// Among all outside accesses.
    SmallVector<size_t, 1> positions;
    /// When the unscheduled ones of the first none, one, two and so on are
    /// done.
    SmallVector<Time, 2> promised = {nullptr};
  };
  struct Storage {
    Writes before, after;
    Operation *firstOp = nullptr;
  };

  Outside &outside;
  Terms &terms;
  /// Without the storage for whose writes no timepoint can stand.
  DenseMap<Term, Storage> storages;
};

} // namespace weir::prover

#endif // WEIR_REFINEMENT_PARTIALWRITES_H
