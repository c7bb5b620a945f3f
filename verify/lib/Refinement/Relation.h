// The obligations that relate two programs. These functions only state them.

#ifndef WEIR_REFINEMENT_RELATION_H
#define WEIR_REFINEMENT_RELATION_H

#include "Refinement/Induction.h"
#include "Symbolic/Interface.h"

namespace weir::prover {

struct Relation {
  Terms &terms;
  const Interface &interface;
  Summary &before, &after;
  /// BEFORE with all of its writes. `before` may lack those that AFTER drops.
  const Summary &complete;

  /// Counterparts are found by their classes.
  const Induction &classes;
  bool afterHasValueTies;
  /// Whether slower searches are worth their time.
  bool isThorough;

  /// Once this says so, obligations may be left out, and there is no proof.
  function_ref<bool()> isOutOfTime;
  std::vector<Obligation> obligations;

  void add(Claim claim, Term reach, Term holds, ArrayRef<Operation *> ops,
           const Twine &subject = "") {
    if (!holds->isTrue())
      obligations.push_back({claim, reach, holds,
                             SmallVector<Operation *, 2>(ops), nullptr,
                             subject.str()});
  }
};

/// Results, storage, events, ownership and sharing; and that loops end.
void relateObservables(Relation &relation);
/// That each kernel is one that BEFORE runs, and all work is on its device.
void relateWork(Relation &relation);
/// What is ready when, and what waits for the outside.
void relateOutside(Relation &relation);
/// That nothing reads what the writes wrote that `before` lacks.
void relateDroppedWrites(Relation &relation);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_RELATION_H
