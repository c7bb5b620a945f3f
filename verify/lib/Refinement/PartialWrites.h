// A signal or a call may come after only some of the writes to the outside's
// storage, and the outside may then look at what those wrote. Where that is so,
// AFTER must make the same writes in the same order, each as early as it was.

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
    SmallVector<const OutsideAccess *, 1> accesses;
    /// When the first none, one, two and so on of them are done.
    SmallVector<Time, 2> done = {nullptr};
  };
  struct Storage {
    Writes before, after;
    /// For lent storage: when all of BEFORE's writes are done.
    std::optional<Time> whole;
  };

  bool areAlike(const OutsideAccess &wanted, const OutsideAccess &actual) const;
  Term keepsEach(const Storage &storage, size_t oldCount, size_t count,
                 Time oldTime, Time time);

  Outside &outside;
  Terms &terms;
  /// Without the lent storage whose writes all end at one moment.
  MapVector<Term, Storage> storages;
};

} // namespace weir::prover

#endif // WEIR_REFINEMENT_PARTIALWRITES_H
