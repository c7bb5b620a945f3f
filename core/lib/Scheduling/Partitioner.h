// Groups work into partitions. The plans lack their boundaries and waits.

#ifndef WEIR_SCHEDULING_PARTITIONER_H
#define WEIR_SCHEDULING_PARTITIONER_H

#include "Scheduling/Plan.h"

namespace weir {

/// The choices that lead to a plan. Partitions are made last one first, one in
/// each turn.
struct Script {
  /// For each turn.
  SmallVector<Attribute> devices;
  /// By node, the turns that it sits out. May be empty.
  SmallVector<unsigned> skips;
};

/// Nodes on a cycle are left out.
Plan partition(const DependenceGraph &graph);

/// Nothing if the script leaves work over.
std::optional<Plan> partition(const DependenceGraph &graph,
                              const Script &script);

/// The script that gives `plan`, but for where its host ops stand.
Script getScript(const DependenceGraph &graph, const Plan &plan);

/// Some scripts of fewer than `turns` turns, the shortest first.
std::vector<Script> findShorterScripts(const DependenceGraph &graph,
                                       size_t turns);

} // namespace weir

#endif // WEIR_SCHEDULING_PARTITIONER_H
