// Storage from the caller has no size in its type. It is taken to have the one
// size that BEFORE states for it, if there is just one.

#ifndef WEIR_REFINEMENT_SIZES_H
#define WEIR_REFINEMENT_SIZES_H

#include "Symbolic/Machine.h"

namespace weir::prover {

/// Adds such sizes to `interface`, from a finished run of BEFORE that had none.
void inferSizes(const Machine &machine, Interface &interface);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_SIZES_H
