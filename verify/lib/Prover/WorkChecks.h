// Checks on where and when the same work runs in two programs.

#ifndef WEIR_PROVER_WORKCHECKS_H
#define WEIR_PROVER_WORKCHECKS_H

#include "Prover/Induction.h"

namespace weir::prover {

/// Work that may run on a device that the input does not give it.
std::vector<Fault> checkPlacement(const Summary &before, const Summary &after,
                                  const Induction &classes);

/// Work that may be submitted before an assert that it followed.
std::vector<Fault> checkAssertOrder(const Summary &before, const Summary &after,
                                    const Induction &classes);

} // namespace weir::prover

#endif // WEIR_PROVER_WORKCHECKS_H
