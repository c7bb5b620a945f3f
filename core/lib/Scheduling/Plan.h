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

/// `target` starts only once the source of `edge` is done.
struct Wait {
  NodeId target;
  Edge edge;
};

/// What must hold of a partition when its block is left.
enum class ExitWait : uint8_t {
  None,
  /// It is done, or a fence or timepoint that the caller gets stands for it.
  Guarded,
  Done,
  /// The same, only so that its storage is free.
  DoneForMemory,
};

/// A host op or a partition.
struct Step {
  bool isPartition;
  /// Into the graph's nodes, or into the plan's partitions.
  unsigned index;
  /// Into the plan's waits.
  unsigned firstWait = 0, waitCount = 0;
  ExitWait exitWait = ExitWait::None;
};

struct Plan {
  ArrayRef<Wait> getWaits(const Step &step) const {
    return ArrayRef(waits).slice(step.firstWait, step.waitCount);
  }

  /// In the order in which the host reaches them.
  std::vector<Step> steps;
  std::vector<Partition> partitions;
  std::vector<Wait> waits;
  /// Whether its partitions are those of an order that saves memory.
  bool isSplitForMemory = false;
};

/// What a plan may give up to hold less memory. With none of these, memory only
/// decides among plans that are equally fast.
struct Thrift {
  /// Work runs in the order that holds least, whatever that does to its waves.
  bool reorders = false;
  /// Each partition waits for the one before it.
  bool ordersPartitions = false;
  /// Each user of a cheap op gets its own.
  bool repeats = false;
  /// No work is running when the host enters or leaves a nested block, or a
  /// callee.
  bool blocksHost = false;
  /// There may be more partitions, and host ops between them.
  bool splits = false;
};

class SizeEstimates;

/// Groups the work of a block into partitions. Nodes on a cycle are left out.
Plan makePlan(const DependenceGraph &graph, SizeEstimates &sizes,
              Thrift thrift = {});

/// Whether the source of `edge` must be done before its target starts, and may
/// still be running when the host gets there.
bool needsWait(const DependenceGraph &graph, NodeId target, const Edge &edge);

/// Gives each step of `plan` its waits.
void planWaits(const DependenceGraph &graph, Plan &plan, Thrift thrift);

/// Checks that `plan` covers the block, respects every dependence, waits
/// where it must, and lists the inputs and outputs of each partition. Reports
/// what it does not.
LogicalResult checkPlan(const DependenceGraph &graph, const Plan &plan);

} // namespace weir

#endif // WEIR_SCHEDULING_PLAN_H
