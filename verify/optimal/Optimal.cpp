// With K partitions, each node has a slot: work is in partition 0 to K - 1, and
// a host op stands just before partition 0 to K. Slots are in order encoding:
// the variable k of a node says that its slot is at least k.

#include "Optimal.h"
#include "LeastPeak.h"
#include "Scheduling/Execution.h"
#include "Solver/Solver.h"

namespace weir {

namespace {
class SlotProblem {
public:
  SlotProblem(const DependenceGraph &graph, unsigned count,
              z3::context &context)
      : graph(graph), count(count), context(context), facts(context) {
    SetVector<Attribute> devices;
    for (const auto &[id, node] : llvm::enumerate(graph.nodes)) {
      for (unsigned slot = 0; slot < count; ++slot) {
        facts.push_back(
            z3::implies(isAtLeast(id, slot + 1), isAtLeast(id, slot)));
        if (node.device)
          facts.push_back(
              z3::implies(isAt(id, slot), runsOn(slot, node.device)));
      }
      if (node.device)
        devices.insert(node.device);
      for (const Edge &edge : node.predecessors)
        addEdge(edge, id);
    }
    for (unsigned slot = 0; slot < count; ++slot)
      for (auto [index, device] : llvm::enumerate(devices))
        for (Attribute other : devices.getArrayRef().take_front(index))
          facts.push_back(!runsOn(slot, device) || !runsOn(slot, other));
  }

  const z3::expr_vector &getFacts() const { return facts; }

private:
  bool isWork(NodeId id) const { return graph.nodes[id].role == Role::Work; }

  z3::expr isAtLeast(NodeId id, unsigned slot) const {
    if (slot == 0 || slot + isWork(id) > count)
      return context.bool_val(slot == 0);
    return context.bool_const(formatv("node{0}>={1}", id, slot).str().c_str());
  }
  z3::expr isAt(NodeId id, unsigned slot) const {
    return isAtLeast(id, slot) && !isAtLeast(id, slot + 1);
  }
  z3::expr runsOn(unsigned slot, Attribute device) const {
    return context.bool_const(
        formatv("slot{0} on {1}", slot, device).str().c_str());
  }

  void addOrder(NodeId source, NodeId target) {
    bool isStrict = isWork(source) && !isWork(target);
    for (unsigned slot = 0; slot <= count; ++slot)
      facts.push_back(z3::implies(isAtLeast(source, slot),
                                  isAtLeast(target, slot + isStrict)));
  }

  /// Work can have its own copy of a cheap op, and then needs only what that
  /// needs.
  void addEdge(const Edge &edge, NodeId target) {
    const Node &source = graph.nodes[edge.source];
    if (edge.kind != Edge::Use || !source.isRepeatable || source.device ||
        !isWork(target))
      return addOrder(edge.source, target);
    for (const Edge &earlier : source.predecessors)
      addOrder(earlier.source, target);
  }

  const DependenceGraph &graph;
  unsigned count;
  z3::context &context;
  z3::expr_vector facts;
};
} // namespace

static std::optional<unsigned> findFewest(const DependenceGraph &graph,
                                          unsigned known, Solver &solver) {
  for (; known > 1; --known) {
    z3::check_result result =
        solver
            .check(
                "optimal",
                SlotProblem(graph, known - 1, solver.getContext()).getFacts())
            .result;
    if (result != z3::sat)
      return result == z3::unsat ? std::optional(known) : std::nullopt;
  }
  return known;
}

FailureOr<std::vector<BlockOptimum>> findOptima(FunctionOpInterface function,
                                                double seconds) {
  NearbySymbols symbols(function);
  FailureOr<FunctionSchedule> schedules = planExecution(function, symbols);
  if (failed(schedules))
    return failure();
  Solver solver(seconds, "");
  SizeEstimates sizes(function);
  std::vector<BlockOptimum> optima;
  for (const BlockSchedule &schedule : schedules->blocks) {
    auto work = llvm::filter_to_vector(
        llvm::make_pointer_range(schedule.graph.nodes),
        [](const Node *node) { return node->role == Role::Work; });
    if (work.empty())
      continue;
    DenseSet<Attribute> devices;
    for (const Node *node : work)
      if (node->device)
        devices.insert(node->device);
    BlockOptimum &optimum = optima.emplace_back(BlockOptimum{
        work.front()->op->getLoc(), static_cast<unsigned>(work.size()),
        std::max(devices.size(), 1U),
        static_cast<unsigned>(schedule.plan.partitions.size())});
    if (work.size() <= kMostOptimalOps)
      optimum.fewest = findFewest(schedule.graph, optimum.partitions, solver);
    Tasks tasks(schedule.graph, schedule.plan, sizes);
    if (tasks.isGuess)
      continue;
    optimum.peaks = {tasks.findPeak(tasks.getOwnOrder()),
                     tasks.findPeak(findLeanOrder(tasks)), std::nullopt};
    if (work.size() <= kMostOptimalOps)
      optimum.peaks->least =
          findLeastPeak(tasks, optimum.peaks->leanest, solver);
  }
  return optima;
}

} // namespace weir
