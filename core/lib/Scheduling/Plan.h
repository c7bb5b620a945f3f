// What to make of one block, as plain data: no IR has changed yet.

#ifndef WEIR_SCHEDULING_PLAN_H
#define WEIR_SCHEDULING_PLAN_H

#include "Scheduling/Graph.h"

namespace weir {

struct Member {
  NodeId node;
  /// A repeat of a cheap op, for this partition alone. The original is a member
  /// of another one.
  bool isCopy = false;
};

/// An operand of a member.
struct MemberUse {
  unsigned member;
  unsigned operand;
};

/// The work of one execute region.
struct Partition {
  Attribute device;
  /// In the order in which they run.
  SmallVector<Member> members;
  /// The uses of resources that come from outside.
  SmallVector<MemberUse> inputs;
  /// The results that are used outside.
  SmallVector<Value> outputs;
};

/// A host op or a partition.
struct Step {
  bool isPartition;
  /// Into the graph's nodes, or into the plan's partitions.
  unsigned index;
};

struct Plan {
  /// In the order in which the host reaches them.
  std::vector<Step> steps;
  std::vector<Partition> partitions;
};

/// Groups the work of a block into partitions. Nodes on a cycle are left out.
Plan makePlan(const DependenceGraph &graph);

/// Checks that `plan` covers the block, respects every dependence, and lists
/// the inputs and outputs of each partition. Reports what it does not.
LogicalResult checkPlan(const DependenceGraph &graph, const Plan &plan);

} // namespace weir

#endif // WEIR_SCHEDULING_PLAN_H
