// Typed fusion by list scheduling, from the end of the block to its start.
//
// A node is ready once everything that depends on it is placed. Ready host ops
// go first, since placing them can only make more work ready. Then one
// partition takes all the work that is or becomes ready for one device. The
// steps come out in dependence order, so there can be no cycle among them, and
// for one device no plan has fewer partitions.
//
// With several devices, merging all that could be merged would make each wait
// for the others. So without a script, a partition also stays within one round
// (see Node).

#include "Scheduling/Partitioner.h"

#include <map>
#include <queue>

namespace weir {

/// Puts members in program order, except that storage that is made from nothing
/// is made just before its first use, which keeps it alive for less time.
static void orderMembers(const DependenceGraph &graph, Partition &partition) {
  if (partition.members.size() < 2)
    return;
  llvm::sort(partition.members,
             [](Member a, Member b) { return a.node < b.node; });
  llvm::SmallMapVector<NodeId, std::optional<Member>, 8> delayed;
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

namespace {
class Partitioner {
public:
  Partitioner(const DependenceGraph &graph, bool keepsRounds,
              ArrayRef<unsigned> skips = {})
      : graph(graph), keepsRounds(keepsRounds), skips(skips),
        states(graph.nodes.size()), left(graph.nodes.size()) {
    for (const Node &node : graph.nodes)
      for (const Edge &edge : node.predecessors)
        ++states[edge.source].waiting;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      states[id].isNeededOutside = escapesBlock(graph.nodes[id]);
      if (states[id].waiting == 0)
        enqueue(id);
    }
    placeHostOps();
  }

  bool hasReadyWork() const {
    return !readyAnywhere.empty() || !readyByRound.empty();
  }
  bool isDone() const { return left == 0; }
  /// The nodes that are left, and a hash of which they are.
  std::pair<size_t, size_t> getProgress() const { return {left, placedHash}; }

  /// Has the work that may run anywhere join a new partition, and gives the
  /// device with the latest work that is then ready.
  Attribute chooseDevice() {
    while (!readyAnywhere.empty())
      placeWork(pop(readyAnywhere));
    if (readyByRound.empty())
      return {};
    return llvm::max_element(readyByRound.rbegin()->second,
                             [](const auto &a, const auto &b) {
                               return a.second.top() < b.second.top();
                             })
        ->first;
  }

  /// The devices that a turn can have, latest work first.
  SmallVector<Attribute> listReadyDevices() const {
    Partitioner ahead = *this;
    if (!ahead.chooseDevice())
      return {Attribute()};
    std::map<NodeId, Attribute, std::greater<>> devices;
    for (const auto &[device, queue] : ahead.readyByRound.rbegin()->second)
      devices[queue.top()] = device;
    return llvm::to_vector(llvm::make_second_range(devices));
  }

  void takeTurn(Attribute device) {
    while (!readyAnywhere.empty())
      placeWork(pop(readyAnywhere));
    if (!readyByRound.empty() && readyByRound.rbegin()->second.contains(device))
      placeDevice(device);
    open = kNone;
    if (auto rested = resting.extract(++turn))
      for (NodeId id : rested.mapped())
        enqueue(id);
    placeHostOps();
  }

  Plan finish() {
    std::reverse(plan.steps.begin(), plan.steps.end());
    for (Partition &partition : plan.partitions)
      orderMembers(graph, partition);
    return std::move(plan);
  }

private:
  using Queue = std::priority_queue<NodeId, SmallVector<NodeId, 8>>;
  static constexpr unsigned kNone = ~0U;
  static constexpr size_t kLargePrime = 1'000'003;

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
    if (!skips.empty() && skips[id] > turn)
      resting[skips[id]].push_back(id);
    else if (node.role != Role::Work)
      readyOnHost.push(id);
    else if (!node.device)
      readyAnywhere.push(id);
    else
      readyByRound[keepsRounds ? node.round : 0][node.device].push(id);
  }

  void release(NodeId placed) {
    SmallVector<NodeId> finished = {placed};
    while (!finished.empty()) {
      NodeId id = finished.pop_back_val();
      --left;
      // A sum of squares tells sets apart well enough, and alike in each run.
      placedHash += size_t{id} * id * kLargePrime + id;
      for (const Edge &edge : graph.nodes[id].predecessors)
        if (--states[edge.source].waiting == 0) {
          if (promoteLastCopy(edge.source))
            finished.push_back(edge.source);
          else
            enqueue(edge.source);
        }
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

  Partition &getOpenPartition() {
    if (open == kNone) {
      open = plan.partitions.size();
      plan.partitions.emplace_back();
      plan.steps.push_back({/*isPartition=*/true, open});
    }
    return plan.partitions[open];
  }

  void placeWork(NodeId id) {
    Partition &partition = getOpenPartition();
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

  void placeDevice(Attribute device) {
    auto &[round, queues] = *readyByRound.rbegin();
    getOpenPartition().device = device;
    while (!queues[device].empty() || !readyAnywhere.empty())
      placeWork(pop(readyAnywhere.empty() ? queues[device] : readyAnywhere));
    queues.erase(device);
    if (queues.empty())
      readyByRound.erase(unsigned{round});
  }

  const DependenceGraph &graph;
  bool keepsRounds;
  ArrayRef<unsigned> skips;
  SmallVector<State, 16> states;
  size_t left, placedHash = 0;
  /// Ready nodes, by the turn that they wait for.
  std::map<unsigned, SmallVector<NodeId>> resting;
  Queue readyOnHost, readyAnywhere;
  std::map<unsigned, llvm::SmallMapVector<Attribute, Queue, 8>> readyByRound;
  unsigned open = kNone, turn = 0;
  Plan plan;
};
} // namespace

Plan partition(const DependenceGraph &graph) {
  Partitioner partitioner(graph, /*keepsRounds=*/true);
  while (partitioner.hasReadyWork())
    partitioner.takeTurn(partitioner.chooseDevice());
  return partitioner.finish();
}

std::optional<Plan> partition(const DependenceGraph &graph,
                              const Script &script) {
  Partitioner partitioner(graph, /*keepsRounds=*/false, script.skips);
  for (Attribute device : script.devices)
    partitioner.takeTurn(device);
  if (!partitioner.isDone())
    return std::nullopt;
  return partitioner.finish();
}

Script getScript(const DependenceGraph &graph, const Plan &plan) {
  Script script{{}, SmallVector<unsigned>(graph.nodes.size())};
  for (const Partition &partition : plan.partitions) {
    for (Member member : partition.members)
      if (!graph.nodes[member.node].isRepeatable)
        script.skips[member.node] = script.devices.size();
    script.devices.push_back(partition.device);
  }
  return script;
}

// A beam search over the device of each turn. It follows the states that have
// placed most.
std::vector<Script> findShorterScripts(const DependenceGraph &graph,
                                       size_t turns) {
  constexpr size_t kWidth = 16, kMostScripts = 16;
  struct State {
    Partitioner partitioner;
    Script script;
  };
  std::vector<Script> scripts;
  std::vector<State> beam = {{Partitioner(graph, /*keepsRounds=*/false), {}}};
  for (size_t turn = 1; turn < turns && !beam.empty(); ++turn) {
    std::map<std::pair<size_t, size_t>, State> next;
    for (const State &state : beam)
      for (Attribute device : state.partitioner.listReadyDevices()) {
        State after = state;
        after.partitioner.takeTurn(device);
        after.script.devices.push_back(device);
        if (!after.partitioner.isDone())
          next.emplace(after.partitioner.getProgress(), std::move(after));
        else if (scripts.size() < kMostScripts)
          scripts.push_back(std::move(after.script));
      }
    beam.clear();
    for (State &state : llvm::make_second_range(next))
      if (beam.size() < kWidth && scripts.size() < kMostScripts)
        beam.push_back(std::move(state));
  }
  return scripts;
}

} // namespace weir
