// Has Z3 find the lowest peak that any order of some tasks has.

#ifndef WEIR_LEASTPEAK_H
#define WEIR_LEASTPEAK_H

#include "Scheduling/Tasks.h"
#include "Solver/Solver.h"

namespace weir {

/// Tasks run one at a time. Some order has the peak `known`. Nothing if time
/// runs out.
std::optional<uint64_t> findLeastPeak(const Tasks &tasks, uint64_t known,
                                      Solver &solver);

} // namespace weir

#endif // WEIR_LEASTPEAK_H
