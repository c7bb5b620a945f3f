// Many passes leave the order of work alone. Where the moments of AFTER are
// built just as those of BEFORE are, on equal conditions and in loops with
// equal trips, each order of BEFORE holds in AFTER, and no search need find it.

#ifndef WEIR_REFINEMENT_TWINMOMENTS_H
#define WEIR_REFINEMENT_TWINMOMENTS_H

#include "Refinement/Induction.h"

namespace weir::prover {

/// That `work` is done by `time`.
struct Deadline {
  Time time, work;
};

/// Whether AFTER meets `actual` whenever BEFORE meets `wanted`, because the two
/// are built alike. For work in a loop, that holds of each trip.
bool areBuiltAlike(const Induction &classes, Deadline wanted, Deadline actual);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_TWINMOMENTS_H
