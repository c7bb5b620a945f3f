#include "Scheduling/Plan.h"

namespace weir {

bool needsWait(const DependenceGraph &graph, NodeId target, const Edge &edge) {
  Role source = graph.nodes[edge.source].role;
  if (edge.kind != Edge::Use)
    return edge.kind != Edge::Order;
  // The input says itself how its host ops wait for its asynchronous ones.
  return source == Role::Work ||
         (source != Role::Host && graph.nodes[target].role == Role::Work);
}

namespace {
class WaitPlanner {
public:
  WaitPlanner(const DependenceGraph &graph, Plan &plan, Thrift thrift)
      : graph(graph), plan(plan), thrift(thrift), seenIn(graph.nodes.size()) {
    auto function = dyn_cast<FunctionOpInterface>(graph.block->getParentOp());
    endsRun = endsFunction(graph.block) && !function.isPrivate();
  }

  void run() {
    for (Step &step : plan.steps) {
      step.firstWait = plan.waits.size();
      if (step.isPartition)
        planPartition(step);
      else
        planHostOp(step.index);
      step.waitCount = plan.waits.size() - step.firstWait;
    }
  }

private:
  void planPartition(Step &step) {
    ArrayRef<Member> members = plan.partitions[step.index].members;
    for (Member member : members) {
      const Node &node = graph.nodes[member.node];
      for (const Edge &edge : node.predecessors) {
        // A hazard is with every repeat of its source.
        bool isMet =
            seenIn[edge.source] == &step &&
            (edge.kind == Edge::Use || !graph.nodes[edge.source].isRepeatable);
        if (!isMet && needsWait(graph, member.node, edge))
          plan.waits.push_back({member.node, edge});
      }
      seenIn[member.node] = &step;
      if (node.isExposed)
        step.exitWait = std::max(step.exitWait, ExitWait::Guarded);
    }
    if (step.exitWait != ExitWait::None &&
        llvm::any_of(members, [&](Member member) {
          return graph.nodes[member.node].writesGlobal;
        }))
      step.exitWait = ExitWait::Done;
    else if (thrift.blocksHost && !endsRun)
      step.exitWait = ExitWait::DoneForMemory;

    if (thrift.ordersPartitions && !running.empty())
      plan.waits.push_back(
          {members.front().node, {running.pop_back_val(), Edge::Memory}});
    if (thrift.ordersPartitions || thrift.blocksHost)
      running.push_back(members.back().node);
  }

  void planHostOp(NodeId id) {
    const Node &node = graph.nodes[id];
    for (const Edge &edge : node.predecessors)
      if (needsWait(graph, id, edge))
        plan.waits.push_back({id, edge});
    if (thrift.blocksHost && node.role == Role::Host &&
        (node.op->getNumRegions() || isa<CallOpInterface>(node.op)))
      for (NodeId earlier : std::exchange(running, {}))
        plan.waits.push_back({id, {earlier, Edge::Memory}});
  }

  const DependenceGraph &graph;
  Plan &plan;
  Thrift thrift;
  bool endsRun;
  SmallVector<const Step *, 16> seenIn;
  /// A member of each partition that no wait for memory has come after.
  SmallVector<NodeId> running;
};
} // namespace

void planWaits(const DependenceGraph &graph, Plan &plan, Thrift thrift) {
  WaitPlanner(graph, plan, thrift).run();
}

} // namespace weir
