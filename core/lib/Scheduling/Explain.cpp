#include "Scheduling/Explain.h"

#include <deque>

namespace weir {

namespace {
class Explainer {
public:
  Explainer(const DependenceGraph &graph, const Plan &plan)
      : graph(graph), plan(plan), stepOf(graph.nodes.size()),
        members(plan.steps.size()) {
    for (auto [position, step] : llvm::enumerate(plan.steps)) {
      if (!step.isPartition)
        members[position].push_back({step.index});
      else
        members[position] = plan.partitions[step.index].members;
      for (Member member : members[position])
        if (!member.isCopy)
          stepOf[member.node] = position;
    }
  }

  void run() {
    DenseMap<Attribute, size_t> lastOnDevice;
    std::optional<size_t> last;
    for (auto [position, step] : llvm::enumerate(plan.steps)) {
      if (step.isPartition) {
        Attribute device = plan.partitions[step.index].device;
        if (auto same = lastOnDevice.find(device); same != lastOnDevice.end())
          explainBoundary(same->second, position);
        else if (last &&
                 (!device || !plan.partitions[plan.steps[*last].index].device))
          explainBoundary(*last, position);
        else if (last)
          remarkOn(members[position].front().node)
              << "boundary: this is the block's first partition on " << device;
        last = lastOnDevice[device] = position;
        explainRepeats(position);
      }
      explainWaits(position);
    }
  }

private:
  /// An edge together with its target.
  struct Link {
    Edge edge;
    NodeId target;
  };

  Operation *getOp(NodeId id) const { return graph.nodes[id].op; }
  InFlightDiagnostic remarkOn(NodeId id) const {
    return emitRemark(getOp(id)->getLoc());
  }

  void addNote(InFlightDiagnostic &remark, Link link) const {
    Operation *source = getOp(link.edge.source), *target = getOp(link.target);
    StringRef how =
        link.edge.kind == Edge::Use ? "uses the result of"
        : link.edge.kind == Edge::Memory
            ? "has no room under the memory cap beside the partition of"
        : link.edge.kind == Edge::Hazard
            ? "touches storage that one of the two writes, after"
            : "must stay in host order after";
    Diagnostic &note = remark.attachNote(target->getLoc());
    note << "'" << target->getName() << "' " << how << " '" << source->getName()
         << "'";
    if (auto file = source->getLoc()->findInstanceOf<FileLineColLoc>())
      note << " of line " << file.getLine();
  }

  /// A shortest chain from step `from` to step `to` through others.
  SmallVector<Link> findDetour(size_t from, size_t to) const {
    DenseMap<NodeId, Link> next;
    std::deque<NodeId> pending;
    for (Member member : members[to])
      if (!member.isCopy)
        pending.push_back(member.node);
    for (; !pending.empty(); pending.pop_front())
      for (const Edge &edge : graph.nodes[pending.front()].predecessors) {
        size_t at = stepOf[edge.source];
        if (at == from && stepOf[pending.front()] != to) {
          SmallVector<Link> chain = {{edge, pending.front()}};
          while (stepOf[chain.back().target] != to)
            chain.push_back(next.at(chain.back().target));
          return chain;
        }
        if (from < at && at < to &&
            next.try_emplace(edge.source, Link{edge, pending.front()}).second)
          pending.push_back(edge.source);
      }
    return {};
  }

  unsigned getRound(size_t position) const {
    unsigned round = 0;
    for (Member member : members[position])
      round = std::max(round, graph.nodes[member.node].round);
    return round;
  }

  void explainBoundary(size_t earlier, size_t later) const {
    constexpr size_t kMostNotes = 6;
    InFlightDiagnostic remark = remarkOn(members[later].front().node);
    remark << "boundary: this partition cannot join the one before it on its "
              "device: ";
    SmallVector<Link> chain = findDetour(earlier, later);
    if (!chain.empty()) {
      const Node &between = graph.nodes[chain.front().target];
      remark << "'" << between.op->getName() << "' runs between them, on ";
      remark << (between.role == Role::Work ? "another device" : "the host");
      for (auto [index, link] : llvm::enumerate(chain))
        if (index + 1 < kMostNotes || index + 1 == chain.size())
          addNote(remark, link);
      return;
    }
    if (plan.isSplitForMemory) {
      remark
          << "what runs between them frees storage, which the memory cap needs";
      return;
    }
    for (size_t position = earlier + 1; position < later; ++position)
      for (Member member : members[position])
        for (const Edge &edge : graph.nodes[member.node].predecessors)
          if (stepOf[edge.source] == earlier) {
            remark << "'" << getOp(member.node)->getName()
                   << "' waits for that one, and would be held up";
            return addNote(remark, {edge, member.node});
          }
    remark << "it comes after " << getRound(later)
           << " barriers or transfers between devices, and that one after "
           << getRound(earlier);
  }

  void explainRepeats(size_t position) const {
    for (Member member : members[position])
      if (member.isCopy)
        remarkOn(member.node) << "repeat: '" << getOp(member.node)->getName()
                              << "' is cheap and its inputs do not change, so "
                                 "each partition that uses it has its own";
  }

  static StringRef describeWaiter(const Node &node, const Edge &edge) {
    if (node.role != Role::Host)
      return node.role == Role::Work ? "this partition" : "this op";
    return node.op->getNumRegions() && !node.needsHostWait &&
                   edge.kind != Edge::Memory
               ? "this op, or what uses the storage inside it,"
               : "the host";
  }

  /// The first reason for each step that is waited for.
  void explainWaits(size_t position) const {
    llvm::SmallDenseSet<size_t> awaited = {position};
    for (const auto &[target, edge] : plan.getWaits(plan.steps[position])) {
      // Only a wait for memory keeps the host from going into a region.
      bool blocks =
          edge.kind == Edge::Memory && !plan.steps[position].isPartition;
      if (!awaited.insert(stepOf[edge.source]).second && !blocks)
        continue;
      InFlightDiagnostic remark = remarkOn(target);
      remark << "wait: " << describeWaiter(graph.nodes[target], edge)
             << " waits for "
             << (graph.nodes[edge.source].role == Role::Work
                     ? "an earlier partition"
                     : "a timepoint of the input");
      addNote(remark, {edge, target});
    }
  }

  const DependenceGraph &graph;
  const Plan &plan;
  std::vector<size_t> stepOf;
  std::vector<SmallVector<Member>> members;
};
} // namespace

void explainPlan(const DependenceGraph &graph, const Plan &plan) {
  Explainer(graph, plan).run();
}

} // namespace weir
