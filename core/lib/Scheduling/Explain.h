// Says why a schedule is as it is, in remarks that start with `boundary:`,
// `repeat:` or `wait:`. Their notes name the ops of the dependence.

#ifndef WEIR_SCHEDULING_EXPLAIN_H
#define WEIR_SCHEDULING_EXPLAIN_H

#include "Scheduling/Plan.h"

namespace weir {

void explainPlan(const DependenceGraph &graph, const Plan &plan);

} // namespace weir

#endif // WEIR_SCHEDULING_EXPLAIN_H
