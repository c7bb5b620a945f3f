// Proves that a condition on carried values holds in every trip: in the first,
// and in the next if it does in this one. Induction.h finds only equalities.
// This is for such as "the view that the loop carries lies within its storage".

#ifndef WEIR_REFINEMENT_INVARIANTS_H
#define WEIR_REFINEMENT_INVARIANTS_H

#include "Refinement/Induction.h"

namespace weir::prover {

/// Whether `holds` is true wherever `given` is. Both are made of classes.
/// `isImpossible` decides a condition without induction, and may say no in
/// doubt.
bool isInvariant(Terms &terms, const Induction &classes, Term given, Term holds,
                 function_ref<bool(Term)> isImpossible);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_INVARIANTS_H
