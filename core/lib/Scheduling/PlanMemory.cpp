#include "Scheduling/Favor.h"
#include "Scheduling/Partitioner.h"
#include "Scheduling/PlanSearch.h"
#include "Scheduling/Tasks.h"

namespace weir {

using stream::Favor;

bool isComplete(const DependenceGraph &graph, const Plan &plan) {
  size_t placed = plan.steps.size() - plan.partitions.size();
  for (const Partition &partition : plan.partitions)
    placed += llvm::count_if(partition.members,
                             [](Member member) { return !member.isCopy; });
  return placed == graph.nodes.size();
}

/// Whether the members of `partition` can run in another order.
static bool hasChoice(const DependenceGraph &graph,
                      const Partition &partition) {
  return llvm::adjacent_find(partition.members, [&](Member a, Member b) {
           return llvm::none_of(
               graph.nodes[b.node].predecessors,
               [&](const Edge &edge) { return edge.source == a.node; });
         }) != partition.members.end();
}

/// Whether the task leaves less behind than it finds, some of it from an
/// earlier step than the one that starts at `start`.
static bool freesEarlierStorage(const Tasks &row, unsigned task,
                                unsigned start) {
  uint64_t freed = 0, made = 0;
  for (unsigned index : row.tasks[task].buffers) {
    const TaskBuffer &buffer = row.buffers[index];
    if (buffer.maker == task)
      made += buffer.bytes;
    else if (buffer.lastUser == task && buffer.maker < start)
      freed += buffer.bytes;
  }
  return freed > made;
}

/// Work runs as late as it can, but work that frees memory should run early.
/// Nothing if there is no such work.
static std::optional<Plan> hoistFreeingWork(const DependenceGraph &graph,
                                            const Plan &plan,
                                            const Tasks &row) {
  Script script = getScript(graph, plan);
  bool hasMoved = false;
  // By task, its step, as it is once it has moved.
  SmallVector<size_t> homes;
  for (auto [position, step] : llvm::enumerate(plan.steps))
    for (unsigned task :
         llvm::seq(row.starts[position], row.starts[position + 1])) {
      homes.push_back(position);
      NodeId id = row.tasks[task].member.node;
      const Node &node = graph.nodes[id];
      if (!step.isPartition || node.isRepeatable ||
          !freesEarlierStorage(row, task, row.starts[position]))
        continue;
      size_t home = 0;
      for (Task::Link link : row.tasks[task].predecessors)
        home = std::max(home, homes[link.task]);
      while (!plan.steps[home].isPartition ||
             (node.device &&
              node.device != plan.partitions[plan.steps[home].index].device))
        ++home;
      hasMoved |= home < position;
      homes.back() = home;
      script.skips[id] = plan.steps[home].index;
    }
  return hasMoved ? partition(graph, script) : std::nullopt;
}

/// An order with no more waves than the tasks' own, and a lower peak with them.
static TaskOrder findEquallyFastOrder(const Tasks &row, Favor favor) {
  constexpr size_t kEffort = 1 << 10;
  TaskOrder best = row.getOwnOrder();
  SmallVector<bool> waves = row.findWaves(best, favor);
  auto mostWaves = llvm::count(waves, true);
  uint64_t lowest = row.findPeak(best, waves);
  for (TaskOrder &order : proposeOrders(row, kEffort)) {
    waves = row.findWaves(order, favor);
    if (uint64_t peak = row.findPeak(order, waves);
        peak < lowest && llvm::count(waves, true) <= mostWaves)
      std::tie(lowest, best) = std::pair(peak, std::move(order));
  }
  return best;
}

void lowerPeak(const DependenceGraph &graph, Plan &plan, SizeEstimates &sizes,
               Thrift thrift) {
  // Unless there is a cap, a larger block is not worth the time.
  constexpr size_t kMostNodes = 2048;
  auto isOpen = [&](const Partition &one) { return hasChoice(graph, one); };
  if ((!thrift.reorders && graph.nodes.size() > kMostNodes) ||
      (plan.partitions.size() < 2 && llvm::none_of(plan.partitions, isOpen)) ||
      !isComplete(graph, plan))
    return;
  Tasks row(graph, plan, sizes);
  if (row.isGuess && !thrift.reorders)
    return;
  if (std::optional<Plan> hoisted =
          thrift.splits ? std::nullopt : hoistFreeingWork(graph, plan, row)) {
    Tasks other(graph, *hoisted, sizes);
    if (other.findPeak(other.getOwnOrder()) < row.findPeak(row.getOwnOrder()) &&
        (thrift.reorders || estimateDuration(graph, *hoisted, other) <=
                                estimateDuration(graph, plan, row))) {
      plan = std::move(*hoisted);
      row = std::move(other);
    }
  }
  // The fewest waves leave no trace of the order.
  Favor favor = getFavor(graph.block->getParentOp());
  if (favor == Favor::MaxConcurrency && !thrift.reorders)
    return;
  for (auto [position, step] : llvm::enumerate(plan.steps)) {
    if (!step.isPartition || !isOpen(plan.partitions[step.index]))
      continue;
    Tasks own(row, position);
    plan.partitions[step.index].members =
        own.getMembers(thrift.reorders ? findLeanOrder(own)
                                       : findEquallyFastOrder(own, favor));
  }
}

void splitForMemory(const DependenceGraph &graph, Plan &plan,
                    SizeEstimates &sizes) {
  if (plan.partitions.empty() || !isComplete(graph, plan))
    return;
  Tasks row(graph, plan, sizes);
  TaskOrder order = findLeanOrder(row);
  if (row.findPeak(order) == row.findPeak(row.getOwnOrder()))
    return;
  Script script{{}, SmallVector<unsigned>(graph.nodes.size())};
  bool isOpen = false;
  for (unsigned task : llvm::reverse(order)) {
    NodeId id = row.tasks[task].member.node;
    const Node &node = graph.nodes[id];
    if (node.role != Role::Work) {
      if (graph.hasTerminator && id + 1 == graph.nodes.size())
        continue;
      script.skips[id] = script.devices.size();
      isOpen = false;
      continue;
    }
    if (!isOpen || (node.device && script.devices.back() &&
                    node.device != script.devices.back()))
      script.devices.emplace_back();
    isOpen = true;
    if (node.device)
      script.devices.back() = node.device;
    if (!node.isRepeatable)
      script.skips[id] = script.devices.size() - 1;
  }
  if (std::optional<Plan> split = partition(graph, script)) {
    plan = std::move(*split);
    plan.isSplitForMemory = true;
  }
}

} // namespace weir
