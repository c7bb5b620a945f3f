// A definition dominates a use if every path to the use passes it.
//
// Let reached(p) say that some path gets to the point p without passing the
// definition. It holds at the start and carries along every edge that does not
// leave the definition. Z3 is asked whether all that can hold while the use is
// not reached. If it cannot, the unsatisfiable core holds the path.

#include "Structure/Structure.h"

namespace weir {

namespace {
/// The control flow of one region, with a point for each block, for the
/// definition, and for each op around the use.
class PathQuery {
public:
  PathQuery(Value value, Operation *user) : value(value), user(user) {}

  /// The points of a path that avoids the definition. Empty if there is none.
  FailureOr<SmallVector<Operation *>> findPath(Solver &solver, Region &region) {
    Operation *anchor = region.findAncestorOpInRegion(*user);
    for (Block &block : region)
      addBlock(block, anchor);
    for (Operation *op = user; op != anchor; op = op->getParentOp())
      edges.push_back({op->getParentOp(), op});

    z3::context &context = solver.getContext();
    DenseMap<Operation *, int> ids;
    auto reached = [&](Operation *point) {
      int id = ids.try_emplace(point, ids.size()).first->second;
      return context.constant(context.int_symbol(id), context.bool_sort());
    };
    Operation *start = region.getParentOp();
    if (value.getParentBlock() != &region.front() || isa<OpResult>(value))
      edges.push_back({start, &region.front().front()});
    z3::expr_vector facts(context);
    facts.push_back(reached(start));
    facts.push_back(!reached(user));
    SmallVector<z3::expr> steps;
    for (auto [from, to] : edges)
      steps.push_back(z3::implies(reached(from), reached(to)));

    Solver::Answer answer = solver.check("dominance", facts, steps);
    if (answer.result == z3::unknown)
      return failure();
    return answer.result == z3::sat ? SmallVector<Operation *>()
                                    : orderPath(start, answer.core);
  }

private:
  void addBlock(Block &block, Operation *anchor) {
    if (block.empty())
      return;
    Operation *previous = &block.front();
    SmallVector<Operation *, 3> points = {&block.back()};
    for (Operation *op : {value.getDefiningOp(), anchor})
      if (op && op->getBlock() == &block)
        points.push_back(op);
    llvm::sort(points, [](Operation *a, Operation *b) {
      return a->isBeforeInBlock(b);
    });
    for (Operation *point : points)
      if (point != previous)
        addEdge(std::exchange(previous, point), point);
    for (Block *successor : block.back().getSuccessors())
      if (!successor->empty() &&
          (isa<OpResult>(value) || value.getParentBlock() != successor))
        addEdge(&block.back(), &successor->front());
  }

  void addEdge(Operation *from, Operation *to) {
    if (from != value.getDefiningOp())
      edges.push_back({from, to});
  }

  SmallVector<Operation *> orderPath(Operation *start,
                                     ArrayRef<unsigned> core) const {
    DenseMap<Operation *, Operation *> cameFrom = {{start, nullptr}};
    for (size_t known = 0; known != cameFrom.size();) {
      known = cameFrom.size();
      for (unsigned position : core)
        if (auto [from, to] = edges[position]; cameFrom.contains(from))
          cameFrom.try_emplace(to, from);
    }
    SmallVector<Operation *> path;
    for (Operation *point = user; point; point = cameFrom.lookup(point))
      path.push_back(point);
    std::reverse(path.begin(), path.end());
    return path;
  }

  Value value;
  Operation *user;
  SmallVector<std::pair<Operation *, Operation *>> edges;
};
} // namespace

static Fault makeFault(Value value, ArrayRef<Operation *> path, bool isHidden) {
  Fault fault{"dominance",
              isHidden
                  ? "a value is used outside the region that defines it"
                  : "this path reaches a use without passing its definition"};
  for (Operation *point : path.drop_back())
    fault.steps.push_back(makeStep(point));
  fault.steps.push_back(makeStep(path.back(), " uses the value"));
  Operation *definition = value.getDefiningOp();
  fault.steps.push_back(
      definition ? makeStep(definition, " defines it, off the path")
                 : FaultStep{value.getLoc(),
                             "this argument defines it, off the path"});
  return fault;
}

Faults checkDominance(Solver &solver, Operation *function) {
  constexpr size_t kMaxFaults = 5, kMaxBlocksToAsk = 64;
  std::vector<Fault> faults;
  DominanceInfo proposal;
  DenseSet<std::pair<Block *, Block *>> asked;

  auto checkUse = [&](Value value, Operation *user) -> LogicalResult {
    Region *region = value.getParentRegion();
    Operation *anchor = region->findAncestorOpInRegion(*user);
    if (anchor && anchor->getBlock() == value.getParentBlock()) {
      Operation *definition = value.getDefiningOp();
      if (!definition || definition->isBeforeInBlock(anchor) ||
          !proposal.hasSSADominance(region))
        return success();
    } else if (anchor && proposal.properlyDominates(value, user) &&
               (llvm::hasNItemsOrMore(*region, kMaxBlocksToAsk + 1) ||
                !asked.insert({value.getParentBlock(), anchor->getBlock()})
                     .second)) {
      return success();
    }
    if (!anchor) {
      SmallVector<Operation *> path = {user};
      while (path.back() != function)
        path.push_back(path.back()->getParentOp());
      std::reverse(path.begin(), path.end());
      faults.push_back(makeFault(value, path, /*isHidden=*/true));
      return success();
    }
    auto path = PathQuery(value, user).findPath(solver, *region);
    if (succeeded(path) && !path->empty())
      faults.push_back(makeFault(value, *path, /*isHidden=*/false));
    return path;
  };

  bool timedOut = false;
  function->walk<WalkOrder::PreOrder>([&](Operation *user) {
    size_t known = faults.size();
    for (Value value : user->getOperands())
      if (faults.size() == known)
        timedOut |= failed(checkUse(value, user));
    return timedOut || faults.size() == kMaxFaults ? WalkResult::interrupt()
                                                   : WalkResult::advance();
  });
  if (timedOut && faults.empty())
    return failure();
  return faults;
}

} // namespace weir
