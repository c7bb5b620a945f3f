// Checks a plan against the IR itself, so that a dependence that the graph
// missed is caught too.

#include "Scheduling/Plan.h"

namespace weir {

namespace {
class PlanChecker {
public:
  PlanChecker(const DependenceGraph &graph, const Plan &plan)
      : graph(graph), plan(plan), homes(graph.nodes.size(), kUnplaced),
        lastSeen(graph.nodes.size(), kUnplaced),
        lastAwaited(graph.nodes.size(), kUnplaced) {}

  LogicalResult run() {
    for (auto [position, step] : llvm::enumerate(plan.steps)) {
      now = position;
      for (const Wait &wait : plan.getWaits(step))
        lastAwaited[wait.edge.source] = now;
      if (failed(step.isPartition ? checkPartition(plan.partitions[step.index])
                                  : checkHostOp(step.index)))
        return failure();
      for (const Wait &wait : plan.getWaits(step))
        if (lastSeen[wait.edge.source] == kUnplaced)
          return rejectOrder(wait.target, wait.edge.source);
    }
    return checkCoverage();
  }

private:
  static constexpr size_t kUnplaced = ~size_t{0};

  InFlightDiagnostic reject(NodeId id) const {
    return graph.nodes[id].op->emitOpError("cannot be scheduled: ");
  }

  LogicalResult place(NodeId id, bool isCopy) {
    const Node &node = graph.nodes[id];
    for (const Edge &edge : node.predecessors) {
      if (lastSeen[edge.source] == now)
        continue;
      if (homes[edge.source] == kUnplaced)
        return rejectOrder(id, edge.source);
      if (lastAwaited[edge.source] != now && needsWait(graph, id, edge)) {
        InFlightDiagnostic error = reject(id);
        error << "it does not wait for work that may still be running";
        error.attachNote(graph.nodes[edge.source].op->getLoc()) << "this work";
        return error;
      }
    }
    if (node.role == Role::Work && node.isExposed &&
        plan.steps[now].exitWait <
            (node.writesGlobal ? ExitWait::Done : ExitWait::Guarded))
      return reject(id) << "other code could race with it once the block ends";
    lastSeen[id] = now;
    if (isCopy && !node.isRepeatable)
      return reject(id) << "the plan repeats it, which is not safe";
    if (!isCopy && std::exchange(homes[id], now) != kUnplaced)
      return reject(id) << "the plan places it twice";
    return success();
  }

  LogicalResult rejectOrder(NodeId id, NodeId source) const {
    InFlightDiagnostic error = reject(id);
    error << "it depends on an op that does not come before it";
    error.attachNote(graph.nodes[source].op->getLoc()) << "this op";
    return error;
  }

  /// Checks that `value` is there for a user outside its partition.
  LogicalResult checkAvailable(NodeId user, Value value,
                               std::optional<NodeId> source) const {
    if (!source)
      return success();
    if (homes[*source] == kUnplaced || homes[*source] == now)
      return rejectOrder(user, *source);
    if (graph.nodes[*source].role == Role::Work && !outputs.contains(value))
      return reject(user) << "it uses a result that no partition outputs";
    return success();
  }

  LogicalResult checkHostOp(NodeId id) {
    if (graph.nodes[id].role == Role::Work)
      return reject(id) << "the plan leaves it on the host";
    bool isValid = true;
    forEachInput(graph.nodes[id].op, [&](OpOperand &input) {
      isValid = isValid &&
                succeeded(checkAvailable(id, input.get(),
                                         graph.getDefinition(input.get())));
    });
    return failure(!isValid || failed(place(id, /*isCopy=*/false)));
  }

  LogicalResult checkPartition(const Partition &partition) {
    const MemberUse *input = partition.inputs.begin();
    outputs.insert_range(partition.outputs);
    for (auto [index, member] : llvm::enumerate(partition.members)) {
      const Node &node = graph.nodes[member.node];
      if (node.role != Role::Work ||
          (node.device && node.device != partition.device))
        return reject(member.node) << "it does not belong in its partition";
      for (OpOperand &use : node.op->getOpOperands()) {
        std::optional<NodeId> source = graph.getDefinition(use.get());
        if (source && lastSeen[*source] == now)
          continue;
        if (failed(checkAvailable(member.node, use.get(), source)))
          return failure();
        if (!stream::isResource(use.get()))
          continue;
        if (input == partition.inputs.end() || input->member != index ||
            input->operand != use.getOperandNumber())
          return reject(member.node) << "its partition lacks an input";
        ++input;
      }
      if (failed(place(member.node, member.isCopy)))
        return failure();
      for (OpOperand &use : node.op->getUses())
        if (!member.isCopy && use.getOwner()->getBlock() != graph.block &&
            !outputs.contains(use.get()))
          return reject(member.node)
                 << "another block uses it, but it is no output";
    }
    NodeId first = partition.members.front().node;
    if (input != partition.inputs.end())
      return reject(first) << "its partition has an input too many";
    for (Value output : partition.outputs) {
      std::optional<NodeId> source = graph.getDefinition(output);
      if (!source || homes[*source] != now)
        return reject(first) << "its partition outputs a value of another";
    }
    return success();
  }

  LogicalResult checkCoverage() const {
    for (auto [id, home] : llvm::enumerate(homes)) {
      if (home == kUnplaced)
        return reject(id) << "it is on a dependence cycle, or feeds one";
    }
    return success();
  }

  const DependenceGraph &graph;
  const Plan &plan;
  /// By node: the step of its original, and the last steps that ran it and that
  /// waited for it.
  SmallVector<size_t, 16> homes, lastSeen, lastAwaited;
  ValueSet outputs;
  size_t now = 0;
};
} // namespace

LogicalResult checkPlan(const DependenceGraph &graph, const Plan &plan) {
  return PlanChecker(graph, plan).run();
}

} // namespace weir
