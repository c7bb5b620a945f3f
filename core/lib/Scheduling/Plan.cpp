#include "Scheduling/Plan.h"
#include "Scheduling/Partitioner.h"
#include "Scheduling/PlanSearch.h"

namespace weir {

/// Lists the inputs of `partition`, and adds them to `captured`.
static void findInputs(const DependenceGraph &graph, Partition &partition,
                       ValueSet &captured) {
  llvm::SmallPtrSet<Operation *, 16> earlier;
  for (auto [index, member] : llvm::enumerate(partition.members)) {
    Operation *op = graph.nodes[member.node].op;
    for (OpOperand &use : op->getOpOperands())
      if (stream::isResource(use.get()) &&
          !earlier.contains(use.get().getDefiningOp())) {
        partition.inputs.push_back(
            {static_cast<unsigned>(index), use.getOperandNumber()});
        captured.insert(use.get());
      }
    earlier.insert(op);
  }
}

static void findBoundaries(const DependenceGraph &graph, Plan &plan) {
  auto isOutsideWork = [&](Operation *user) {
    if (user->getBlock() != graph.block || !isSchedulable(user))
      return true;
    return cast<StreamableOpInterface>(user).isMetadata() &&
           graph.nodes[graph.ids.at(user)].role != Role::Work;
  };
  ValueSet captured;
  // Last one first, so that all users of a partition are known when it is seen.
  for (const Step &step : llvm::reverse(plan.steps)) {
    if (!step.isPartition)
      continue;
    Partition &partition = plan.partitions[step.index];
    for (Member member : partition.members)
      for (Value result : graph.nodes[member.node].op->getResults())
        // An unused write is listed too, so that there is something to await.
        if (!member.isCopy && (captured.erase(result) ||
                               llvm::any_of(result.getUsers(), isOutsideWork) ||
                               (result.use_empty() && getTiedOperand(result))))
          partition.outputs.push_back(result);
    findInputs(graph, partition, captured);
  }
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
