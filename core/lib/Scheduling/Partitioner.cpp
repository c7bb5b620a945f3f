// Typed fusion by list scheduling, from the end of the block to its start.
//
// A node is ready once everything that depends on it is placed. Ready host ops
// go first, since placing them can only make more work ready. Then one
// partition takes all the work that is or becomes ready for one device. The
// steps come out in dependence order, so there can be no cycle among them, and
// for one device no plan has fewer partitions.
//
// With several devices, merging all that could be merged would make each wait
// for the others. So a partition also stays within one round (see Node).

#include "Scheduling/Plan.h"

#include <map>
#include <queue>

namespace weir {

namespace {
class Partitioner {
public:
  explicit Partitioner(const DependenceGraph &graph)
      : graph(graph), states(graph.nodes.size()) {}

  Plan run() {
    for (const Node &node : graph.nodes)
      for (const Edge &edge : node.predecessors)
        ++states[edge.source].waiting;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      states[id].isNeededOutside = escapesBlock(graph.nodes[id]);
      if (states[id].waiting == 0)
        enqueue(id);
    }
    placeHostOps();
    while (!readyAnywhere.empty() || !readyByRound.empty()) {
      placePartition();
      placeHostOps();
    }
    std::reverse(plan.steps.begin(), plan.steps.end());
    return std::move(plan);
  }

private:
  using Queue = std::priority_queue<NodeId>;
  static constexpr unsigned kNone = ~0U;

  struct State {
    /// Edges to nodes that are not placed yet.
    unsigned waiting = 0;
    /// The partition that got a copy last, which is the earliest one.
    unsigned lastCopy = kNone;
    unsigned copyIndex = 0;
    /// Some user has no copy of its own.
    bool isNeededOutside = false;
  };

  bool escapesBlock(const Node &node) const {
    return node.isRepeatable &&
           llvm::any_of(node.op->getUsers(), [&](Operation *user) {
             return user->getBlock() != graph.block;
           });
  }

  static NodeId pop(Queue &queue) {
    NodeId id = queue.top();
    queue.pop();
    return id;
  }

  void enqueue(NodeId id) {
    const Node &node = graph.nodes[id];
    if (node.role != Role::Work)
      readyOnHost.push(id);
    else if (!node.device)
      readyAnywhere.push(id);
    else
      readyByRound[node.round][node.device].push(id);
  }

  void release(NodeId placed) {
    SmallVector<NodeId> finished = {placed};
    while (!finished.empty())
      for (const Edge &edge : graph.nodes[finished.pop_back_val()].predecessors)
        if (--states[edge.source].waiting == 0) {
          if (promoteLastCopy(edge.source))
            finished.push_back(edge.source);
          else
            enqueue(edge.source);
        }
  }

  /// Lets the earliest copy of a ready node be the original, if that serves
  /// all its users.
  bool promoteLastCopy(NodeId id) {
    State &state = states[id];
    if (state.lastCopy == kNone ||
        (state.lastCopy != open && state.isNeededOutside))
      return false;
    plan.partitions[state.lastCopy].members[state.copyIndex].isCopy = false;
    markInputsNeeded(id);
    return true;
  }

  void markInputsNeeded(NodeId id) {
    for (const Edge &edge : graph.nodes[id].predecessors)
      states[edge.source].isNeededOutside |= edge.kind == Edge::Use;
  }

  void placeHostOps() {
    while (!readyOnHost.empty()) {
      NodeId id = pop(readyOnHost);
      plan.steps.push_back({/*isPartition=*/false, id});
      markInputsNeeded(id);
      release(id);
    }
  }

  void placeWork(NodeId id) {
    Partition &partition = plan.partitions[open];
    partition.members.push_back({id});
    for (const Edge &edge : graph.nodes[id].predecessors) {
      const Node &source = graph.nodes[edge.source];
      State &state = states[edge.source];
      if (edge.kind != Edge::Use || state.lastCopy == open)
        continue;
      if (source.isRepeatable &&
          (!source.device || source.device == partition.device)) {
        state.copyIndex = partition.members.size();
        partition.members.push_back({edge.source, /*isCopy=*/true});
        state.lastCopy = open;
      } else {
        state.isNeededOutside = true;
      }
    }
    release(id);
  }

  void placePartition() {
    open = plan.partitions.size();
    plan.partitions.emplace_back();
    plan.steps.push_back({/*isPartition=*/true, open});
    while (!readyAnywhere.empty())
      placeWork(pop(readyAnywhere));
    if (!readyByRound.empty())
      placeLatestDevice();
    open = kNone;
  }

  void placeLatestDevice() {
    auto &[round, queues] = *readyByRound.rbegin();
    Attribute device =
        llvm::max_element(queues, [](const auto &a, const auto &b) {
          return a.second.top() < b.second.top();
        })->first;
    plan.partitions[open].device = device;
    while (!queues[device].empty() || !readyAnywhere.empty())
      placeWork(pop(readyAnywhere.empty() ? queues[device] : readyAnywhere));
    queues.erase(device);
    if (queues.empty())
      readyByRound.erase(unsigned{round});
  }

  const DependenceGraph &graph;
  std::vector<State> states;
  Queue readyOnHost, readyAnywhere;
  std::map<unsigned, DenseMap<Attribute, Queue>> readyByRound;
  unsigned open = kNone;
  Plan plan;
};
} // namespace

/// Puts members in program order, except that storage that is made from nothing
/// is made just before its first use, which keeps it alive for less time.
static void orderMembers(const DependenceGraph &graph, Partition &partition) {
  llvm::sort(partition.members,
             [](Member a, Member b) { return a.node < b.node; });
  MapVector<NodeId, std::optional<Member>> delayed;
  SmallVector<Member> ordered;
  auto emitDelayed = [&](std::optional<Member> &member) {
    if (member)
      ordered.push_back(*std::exchange(member, std::nullopt));
  };
  for (Member member : partition.members) {
    const Node &node = graph.nodes[member.node];
    for (const Edge &edge : node.predecessors)
      if (auto *entry = delayed.find(edge.source); entry != delayed.end())
        emitDelayed(entry->second);
    if (cast<StreamableOpInterface>(node.op).preferCloneToConsumers() &&
        llvm::none_of(node.op->getOperands(), stream::isResource))
      delayed[member.node] = member;
    else
      ordered.push_back(member);
  }
  llvm::for_each(llvm::make_second_range(delayed), emitDelayed);
  partition.members = std::move(ordered);
}

static void findBoundaries(const DependenceGraph &graph, Plan &plan) {
  DenseSet<Value> captured;
  std::vector<const Partition *> seenIn(graph.nodes.size());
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

Plan makePlan(const DependenceGraph &graph) {
  Plan plan = Partitioner(graph).run();
  for (Partition &partition : plan.partitions)
    orderMembers(graph, partition);
  findBoundaries(graph, plan);
  return plan;
}

} // namespace weir
