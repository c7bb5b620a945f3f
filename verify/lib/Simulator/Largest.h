// The largest inputs that a function's assumptions allow.

#ifndef WEIR_SIMULATOR_LARGEST_H
#define WEIR_SIMULATOR_LARGEST_H

#include "Simulator/Machine.h"

namespace weir::sim {

/// Values for the integer arguments and the extents of buffer views that
/// `util.assume.int` bounds from above, by their keys. It settles for smaller
/// ones, or none, if the function does not return cheaply on the largest.
DenseMap<Hash, uint64_t> findLargestInputs(Program &program,
                                           const Inputs &inputs, Ties ties);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_LARGEST_H
