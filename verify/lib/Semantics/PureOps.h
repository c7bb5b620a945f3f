// An op without effects that has no row of its own is an unknown function.

#ifndef WEIR_SEMANTICS_PUREOPS_H
#define WEIR_SEMANTICS_PUREOPS_H

#include "Semantics/Step.h"

namespace weir::prover {

/// The name of `op` as an unknown function.
uint64_t takeOpName(Step &step, Operation *op);

/// Whether `op` is known to be defined on all inputs.
bool isTotal(Operation *op);

void runPure(Step &step, Operation *op);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_PUREOPS_H
