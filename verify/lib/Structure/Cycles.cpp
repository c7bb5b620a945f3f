// A graph has no cycle exactly if its nodes have ranks that grow along every
// edge. A topological sort proposes such ranks, and Z3 confirms them a slice at
// a time. Among what the sort cannot rank, a walk backwards proposes a cycle,
// and Z3 confirms that its edges have no ranks.

#include "Structure/Structure.h"

namespace weir {

static constexpr unsigned kUnranked = ~0U;

static std::vector<unsigned> proposeRanks(unsigned nodeCount,
                                          ArrayRef<Precedence> edges) {
  std::vector<SmallVector<unsigned, 2>> successors(nodeCount);
  std::vector<unsigned> waiting(nodeCount), ranks(nodeCount, kUnranked), ready;
  for (Precedence edge : edges) {
    successors[edge.from].push_back(edge.to);
    ++waiting[edge.to];
  }
  for (unsigned node = 0; node < nodeCount; ++node)
    if (waiting[node] == 0)
      ready.push_back(node);
  for (unsigned rank = 0; rank < ready.size(); ++rank) {
    ranks[ready[rank]] = rank;
    for (unsigned next : successors[ready[rank]])
      if (--waiting[next] == 0)
        ready.push_back(next);
  }
  return ranks;
}

static z3::expr getRank(z3::context &context, unsigned index) {
  return context.constant(context.int_symbol(static_cast<int>(index)),
                          context.int_sort());
}

static bool confirmRanks(Solver &solver, ArrayRef<Precedence> edges,
                         ArrayRef<unsigned> ranks) {
  // Z3 would only evaluate these comparisons, and is slow to start. It is asked
  // where its query is wanted.
  constexpr size_t kMaxEdgesToAsk = 2048;
  if (!solver.recordsQueries() || edges.empty() ||
      edges.size() > kMaxEdgesToAsk)
    return llvm::all_of(edges, [&](Precedence edge) {
      return ranks[edge.from] < ranks[edge.to];
    });
  z3::context &context = solver.getContext();
  z3::model witness(context);
  z3::expr_vector facts(context), variables(context);
  DenseMap<unsigned, int> indices;
  auto rankOf = [&](unsigned node) {
    auto [entry, isNew] = indices.try_emplace(node, indices.size());
    if (isNew) {
      variables.push_back(getRank(context, entry->second));
      z3::func_decl variable = variables.back().decl();
      z3::expr value = context.int_val(ranks[node]);
      witness.add_const_interp(variable, value);
    }
    return variables[entry->second];
  };
  for (Precedence edge : edges)
    facts.push_back(rankOf(edge.from) < rankOf(edge.to));
  return solver.confirm("cycle", facts, witness);
}

/// A cycle among `candidates`, each of which leads out of an unranked node.
/// Every such node has an unranked predecessor, so walking back must repeat.
static SmallVector<unsigned> walkBackToCycle(ArrayRef<Precedence> edges,
                                             ArrayRef<unsigned> candidates) {
  DenseMap<unsigned, unsigned> incoming, visited;
  for (unsigned position : candidates)
    incoming[edges[position].to] = position;
  SmallVector<unsigned> path;
  unsigned node = edges[candidates.front()].to;
  for (; visited.try_emplace(node, path.size()).second;
       node = edges[path.back()].from)
    path.push_back(incoming.at(node));
  return llvm::to_vector(
      llvm::reverse(ArrayRef(path).drop_front(visited[node])));
}

FailureOr<SmallVector<unsigned>> findCycle(Solver &solver, unsigned nodeCount,
                                           ArrayRef<Precedence> edges) {
  std::vector<unsigned> ranks = proposeRanks(nodeCount, edges);
  SmallVector<unsigned> unranked;
  for (auto [position, edge] : llvm::enumerate(edges))
    if (ranks[edge.from] == kUnranked)
      unranked.push_back(position);
  if (unranked.empty()) {
    if (!confirmRanks(solver, edges, ranks))
      return failure();
    return SmallVector<unsigned>();
  }

  SmallVector<unsigned> cycle = walkBackToCycle(edges, unranked);
  z3::context &context = solver.getContext();
  SmallVector<z3::expr> constraints;
  for (unsigned position : cycle)
    constraints.push_back(getRank(context, edges[position].from) <
                          getRank(context, edges[position].to));
  Solver::Answer answer =
      solver.check("cycle", z3::expr_vector(context), constraints);
  if (answer.result != z3::unsat)
    return failure();
  llvm::sort(answer.core);
  return llvm::map_to_vector(answer.core,
                             [&](unsigned index) { return cycle[index]; });
}

Faults checkValueCycles(Solver &solver, Operation *function) {
  std::vector<Operation *> ops;
  DenseMap<Operation *, unsigned> ids;
  function->walk([&](Operation *op) {
    ids[op] = ops.size();
    ops.push_back(op);
  });
  // An op is done only after the ops in its regions, which covers captures.
  std::vector<Precedence> edges;
  for (auto [id, op] : llvm::enumerate(ops)) {
    auto node = static_cast<unsigned>(id);
    size_t first = edges.size();
    for (Value operand : op->getOperands()) {
      auto source = ids.find(operand.getDefiningOp());
      // Nothing leads to an op without operands or regions.
      if (source != ids.end() &&
          (source->first->getNumOperands() || source->first->getNumRegions()) &&
          (edges.size() == first || edges.back().from != source->second))
        edges.push_back({source->second, node});
    }
    if (op != function && op->getParentOp() != function)
      edges.push_back({node, ids.at(op->getParentOp())});
  }

  FailureOr<SmallVector<unsigned>> cycle = findCycle(solver, ops.size(), edges);
  if (failed(cycle))
    return failure();
  if (cycle->empty())
    return std::vector<Fault>();
  Fault fault{"cycle", "these ops each need the next, and the last the first"};
  for (unsigned position : llvm::reverse(*cycle)) {
    Operation *op = ops[edges[position].to];
    bool contains = ops[edges[position].from]->getParentOp() == op;
    fault.steps.push_back(
        makeStep(op, contains ? " contains" : " uses a result of"));
  }
  return std::vector<Fault>{fault};
}

} // namespace weir
