#include "Scheduling/Plan.h"
#include "Scheduling/Partitioner.h"
#include "Scheduling/PlanSearch.h"

namespace weir {

static void findBoundaries(const DependenceGraph &graph, Plan &plan) {
  ValueSet captured;
  SmallVector<const Partition *, 16> seenIn(graph.nodes.size());
  for (Partition &partition : plan.partitions)
    for (auto [index, member] : llvm::enumerate(partition.members)) {
      seenIn[member.node] = &partition;
      for (OpOperand &use : graph.nodes[member.node].op->getOpOperands()) {
        if (!stream::isResource(use.get()))
          continue;
        std::optional<NodeId> source = graph.getDefinition(use.get());
        if (source && seenIn[*source] == &partition)
          continue;
        partition.inputs.push_back(
            {static_cast<unsigned>(index), use.getOperandNumber()});
        captured.insert(use.get());
      }
    }

  auto isOutsideWork = [&](Operation *user) {
    return user->getBlock() != graph.block ||
           graph.nodes[graph.ids.at(user)].role != Role::Work;
  };
  for (Partition &partition : plan.partitions)
    for (Member member : partition.members)
      for (Value result : graph.nodes[member.node].op->getResults())
        // An unused write is listed too, so that there is something to await.
        if (!member.isCopy && (captured.contains(result) ||
                               llvm::any_of(result.getUsers(), isOutsideWork) ||
                               (result.use_empty() && getTiedOperand(result))))
          partition.outputs.push_back(result);
}

Plan makePlan(const DependenceGraph &graph, SizeEstimates &sizes,
              Thrift thrift) {
  Plan plan = partition(graph);
  if (thrift.splits)
    splitForMemory(graph, plan, sizes);
  else if (graph.hasSeveralDevices)
    mergePartitions(graph, plan, sizes);
  lowerPeak(graph, plan, sizes, thrift);
  findBoundaries(graph, plan);
  planWaits(graph, plan, thrift);
  return plan;
}

} // namespace weir
