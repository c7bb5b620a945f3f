// Walks both versions of a function and all that they call, to find what they
// meet outside themselves.

#ifndef WEIR_REFINEMENT_SURVEY_H
#define WEIR_REFINEMENT_SURVEY_H

#include "Refinement/Pairing.h"

namespace weir::prover {

/// Fills in the globals and flags of the interface, or finds an obstacle.
void survey(Pairing &pairing, bool skipsPureCallees);

/// An attribute in which two declarations differ, other than `compared` and
/// those that only steer passes. Null if there is none.
StringAttr findChangedAttribute(Operation *before, Operation *after,
                                ArrayRef<StringRef> compared);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_SURVEY_H
