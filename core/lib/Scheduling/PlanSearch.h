// Looks for a better plan than the partitioner's first. None of these changes a
// plan that leaves nodes out.

#ifndef WEIR_SCHEDULING_PLANSEARCH_H
#define WEIR_SCHEDULING_PLANSEARCH_H

#include "Scheduling/Plan.h"

namespace weir {

/// For several devices: fewer partitions, or a shorter critical path.
void mergePartitions(const DependenceGraph &graph, Plan &plan,
                     SizeEstimates &sizes);

/// Moves work to earlier partitions, and reorders it within them.
void lowerPeak(const DependenceGraph &graph, Plan &plan, SizeEstimates &sizes,
               Thrift thrift);

/// Orders the whole block for memory, and cuts that order into partitions.
void splitForMemory(const DependenceGraph &graph, Plan &plan,
                    SizeEstimates &sizes);

/// Whether `plan` has a place for every node.
bool isComplete(const DependenceGraph &graph, const Plan &plan);

} // namespace weir

#endif // WEIR_SCHEDULING_PLANSEARCH_H
