// A loop is followed until another trip changes nothing at its head. What is
// known there then holds for any number of trips.

#include "Memory/Walk.h"

#include "mlir/Analysis/Liveness.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <set>

namespace weir::memory {

/// What has not settled by then grows with each trip.
static constexpr unsigned kMostTrips = 12;

void Walk::giveUpOnGrowth(Operation *loop) {
  if (!peak.obstacle)
    peak.obstacle = {loop->getLoc(),
                     "a trip of this loop may start while the storage of any "
                     "number of earlier ones is live",
                     /*isForLackOfWaits=*/true};
}

Junction Walk::makeJunction(size_t values) {
  return {ledger.getTails(),
          std::exchange(nextId, nextId + values + globals.size())};
}

Path Walk::getPath(Values values) const {
  llvm::append_range(values, globals);
  return {ledger, std::move(values)};
}

Path Walk::arrive(Values values, const Junction &junction) {
  Path path = getPath(std::move(values));
  path.arriveAt(junction);
  return path;
}

Walk::Values Walk::resume(Path path) {
  ledger = std::move(path.ledger);
  llvm::copy(ArrayRef(path.values).take_back(globals.size()), globals.begin());
  path.values.pop_back_n(globals.size());
  return std::move(path.values);
}

Walk::Values Walk::runBranches(Operation *op) {
  Junction junction = makeJunction(op->getNumResults());
  Path start = getPath({});
  std::optional<Path> merged;
  for (Region &branch : op->getRegions()) {
    resume(start);
    Path path = arrive(branch.empty() ? Values() : runBlock(branch.front(), {}),
                       junction);
    if (merged)
      merged->merge(std::move(path), junction, /*widens=*/false);
    else
      merged = std::move(path);
  }
  return resume(std::move(*merged));
}

/// Leaves the state at the head of the loop.
Walk::Values Walk::runLoop(Operation *op, Values first,
                           function_ref<Values(Values)> runTrip) {
  Junction junction = makeJunction(first.size());
  Path head = arrive(std::move(first), junction);
  for (unsigned trips = 0; !peak.obstacle; ++trips) {
    Path next = arrive(runTrip(resume(head)), junction);
    if (!head.merge(std::move(next), junction, /*widens=*/trips > 0))
      break;
    if (trips == kMostTrips)
      giveUpOnGrowth(op);
  }
  return resume(std::move(head));
}

static Range findCounterRange(scf::ForOp loop, const Sizes &sizes) {
  Range lower = sizes.get(loop.getLowerBound()),
        upper = sizes.get(loop.getUpperBound());
  if (!lower || !upper || lower->smin().isNegative() ||
      upper->smin().isNegative() || upper->smax().sle(lower->smin()))
    return std::nullopt;
  return ConstantIntRanges::fromSigned(lower->smin(), upper->smax() - 1);
}

Walk::Values Walk::runFor(scf::ForOp loop, LastUses &last) {
  Values first = pass(loop.getInitArgs());
  release(std::exchange(last.direct, {}));
  Passed counter{{}, findCounterRange(loop, sizes)};
  return runLoop(loop, std::move(first), [&](Values carried) {
    carried.insert(carried.begin(), counter);
    return runBlock(*loop.getBody(), carried);
  });
}

Walk::Values Walk::runWhile(scf::WhileOp loop, LastUses &last) {
  Values first = pass(loop.getInits());
  release(std::exchange(last.direct, {}));
  Path exit = getPath({});
  runLoop(loop, std::move(first), [&](const Values &carried) {
    Values passed = runBlock(*loop.getBeforeBody(), carried);
    passed.erase(passed.begin());
    exit = getPath(passed);
    return runBlock(*loop.getAfterBody(), passed);
  });
  return resume(std::move(exit));
}

Walk::Values Walk::runCall(Operation *call, FunctionOpInterface callee,
                           LastUses &last) {
  if (!running.insert(callee).second) {
    giveUp(call->getLoc(), "this call is recursive");
    return {};
  }
  Values arguments = pass(cast<CallOpInterface>(call).getArgOperands());
  release(std::exchange(last.direct, {}));
  Values results = runRegion(callee.getFunctionBody(), arguments);
  running.erase(callee);
  return results;
}

Walk::Values Walk::runRegion(Region &body, ArrayRef<Passed> arguments) {
  return body.hasOneBlock() ? runBlock(body.front(), arguments)
                            : runBlocks(body, arguments);
}

/// Each block is passed its arguments, and the values of earlier blocks that it
/// or a later one uses.
Walk::Values Walk::runBlocks(Region &body, ArrayRef<Passed> arguments) {
  struct Entry {
    SmallVector<Value> values;
    Junction junction;
    std::optional<Path> path;
    unsigned position, repeats = 0;
  };
  constexpr size_t kStepsPerBlock = 8;
  spend(kStepsPerBlock * body.getBlocks().size(), body.getParentOp());
  mlir::Liveness liveness(body.getParentOp());
  auto blocks =
      llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(&body.front()));
  // The scalars of the first block are the same wherever they are used.
  auto isPassed = [&](Value value) {
    return value.getParentRegion() == &body &&
           !(value.getParentBlock()->isEntryBlock() &&
             value.getType().isIntOrIndexOrFloat());
  };
  DenseMap<Block *, Entry> entries;
  for (auto [position, block] : llvm::enumerate(blocks)) {
    Entry &entry = entries[block];
    entry.values.append(block->args_begin(), block->args_end());
    llvm::append_range(entry.values, llvm::make_filter_range(
                                         liveness.getLiveIn(block), isPassed));
    entry.junction = makeJunction(entry.values.size());
    entry.position = position;
  }
  entries[blocks.front()].path = getPath(Values(arguments));
  std::optional<Junction> end;
  std::optional<Path> exit;

  for (std::set<unsigned> pending = {0}; !pending.empty() && !peak.obstacle;) {
    Block *block = blocks[pending.extract(pending.begin()).value()];
    Frame frame{block, &liveness.getLiveOut(block)};
    bind(frame, entries[block].values, resume(*entries[block].path));
    runOps(frame);
    Operation *terminator = &block->back();
    Ledger before = ledger;
    auto leave = [&](ValueRange values, const Junction &junction) {
      ledger = before;
      Values passed = pass(values);
      release(frame.lastUses.lookup(terminator).direct);
      return arrive(std::move(passed), junction);
    };
    if (terminator->hasTrait<OpTrait::ReturnLike>()) {
      if (!end)
        end = {entries[block].junction.fork,
               makeJunction(terminator->getNumOperands()).firstId};
      Path path = leave(terminator->getOperands(), *end);
      if (exit)
        exit->merge(std::move(path), *end, /*widens=*/false);
      else
        exit = std::move(path);
    }
    for (auto [edge, successor] : llvm::enumerate(block->getSuccessors())) {
      auto branch = dyn_cast<BranchOpInterface>(terminator);
      if (!branch ||
          branch.getSuccessorOperands(edge).getProducedOperandCount()) {
        giveUp(terminator->getLoc(), "it is not known what this op passes on");
        break;
      }
      Entry &next = entries[successor];
      SmallVector<Value> values(
          branch.getSuccessorOperands(edge).getForwardedOperands());
      llvm::append_range(values, llvm::drop_begin(next.values, values.size()));
      Path path = leave(values, next.junction);
      bool isBackwards = next.position <= entries[block].position;
      if (!next.path || successor->getSinglePredecessor())
        next.path = std::move(path);
      else if (!next.path->merge(std::move(path), next.junction,
                                 /*widens=*/isBackwards && next.repeats > 0))
        continue;
      pending.insert(next.position);
      if (isBackwards && ++next.repeats > 4 * kMostTrips)
        giveUpOnGrowth(terminator);
    }
    ledger = std::move(before);
  }
  return exit ? resume(std::move(*exit)) : Values();
}

} // namespace weir::memory
