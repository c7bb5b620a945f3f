// Mark and sweep. An op is live if it has an effect that must stay, if a live
// op uses its result, or if it writes storage that may be looked at afterwards.

#include "Scheduling/DeadCode.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Scheduling/Storage.h"
#include "Scheduling/Survey.h"

namespace weir {

using namespace stream;

static bool isPlainWrite(Operation *op) {
  return isa<AsyncFillOp, AsyncUpdateOp, AsyncCopyOp, AsyncDispatchOp,
             AsyncStoreOp>(op) &&
         llvm::any_of(op->getResults(), getTiedOperand);
}

static bool mustStay(Operation *op) {
  if (isStructured(op) || isPlainWrite(op))
    return false;
  if (op->hasTrait<OpTrait::IsTerminator>())
    return !isStructured(op->getParentOp());
  // The input may lean on an await for the order that it gives the host.
  // A load, even unused, shows that an argument may be a global's storage.
  return op->getNumRegions() || isa<TimepointAwaitOp, util::GlobalLoadOp>(op) ||
         getCompletion(op) || !wouldOpBeTriviallyDead(op);
}

bool mayStartDeadCode(Operation *op) {
  auto isUnused = [](Value value) { return value.use_empty(); };
  if (!isStructured(op))
    return op->use_empty() && !mustStay(op) &&
           !op->hasTrait<OpTrait::IsTerminator>();
  auto loop = dyn_cast<scf::WhileOp>(op);
  return !op->getNumResults() || llvm::any_of(op->getResults(), isUnused) ||
         (loop && llvm::any_of(loop.getBeforeArguments(), isUnused));
}

namespace {
class DeadCode {
public:
  DeadCode(FunctionOpInterface function, NearbySymbols &symbols)
      : function(function), symbols(symbols), blocks(getHostBlocks(function)) {}

  /// Returns whether another run may find more: a flow that is now gone may
  /// have been all that made a write look seen.
  bool run() {
    live.insert(function);
    SmallVector<Operation *> writes;
    for (Block *block : blocks) {
      addBlockFlows(*block);
      for (Operation &op : *block) {
        if (isStructured(&op))
          addRegionFlows(&op);
        else if (isPlainWrite(&op))
          writes.push_back(&op);
        else if (mustStay(&op))
          mark(&op);
      }
    }
    propagate();
    llvm::erase_if(writes, [&](Operation *op) { return live.contains(op); });
    if (!writes.empty())
      markSeenWrites(writes);
    bool mayFindMore =
        !sources.empty() &&
        llvm::any_of(writes, [&](Operation *op) { return live.contains(op); });
    sweep();
    return mayFindMore;
  }

private:
  /// The last operands among `from` become `values`.
  void addFlows(MutableArrayRef<OpOperand> from, ValueRange values) {
    for (auto [operand, value] :
         llvm::zip_equal(from.take_back(values.size()), values)) {
      targets[&operand].push_back(value);
      sources[value].push_back(&operand);
    }
  }

  /// Not RegionBranchOpInterface: it leaves out flows that constants rule out.
  void addRegionFlows(Operation *op) {
    auto add = [&](Operation *from, ValueRange values) {
      addFlows(from->getOpOperands(), values);
    };
    if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      add(op, loop.getBeforeArguments());
      add(loop.getYieldOp(), loop.getBeforeArguments());
      add(loop.getConditionOp(), loop.getAfterArguments());
      return add(loop.getConditionOp(), op->getResults());
    }
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      add(op, op->getResults());
      add(op, loop.getRegionIterArgs());
      add(&loop.getBody()->back(), loop.getRegionIterArgs());
    }
    for (Region &region : op->getRegions())
      if (!region.empty())
        add(&region.front().back(), op->getResults());
  }

  void addBlockFlows(Block &block) {
    if (block.hasNoPredecessors() ||
        !llvm::all_of(block.getUsers(),
                      llvm::IsaPred<cf::BranchOp, cf::CondBranchOp>))
      return;
    for (BlockOperand &edge : block.getUses()) {
      SuccessorOperands passed =
          cast<BranchOpInterface>(edge.getOwner())
              .getSuccessorOperands(edge.getOperandNumber());
      addFlows(passed.getMutableForwardedOperands(), block.getArguments());
    }
  }

  void mark(Operation *op) {
    if (live.insert(op).second)
      pendingOps.push_back(op);
  }

  void markInputs(Operation *op) {
    mark(op->getParentOp());
    for (OpOperand &operand : op->getOpOperands())
      if (!targets.contains(&operand))
        pendingValues.push_back(operand.get());
    for (Region &region : op->getRegions()) {
      if (isa_and_present<StreamDialect>(op->getDialect()))
        region.walk([&](Operation *inner) { mark(inner); });
      else if (isStructured(op) && !region.empty())
        mark(&region.front().back());
    }
  }

  /// A value that is passed on stays or goes along with all that its operands
  /// feed, such as a loop's argument and its result.
  void markValue(Value value) {
    if (Operation *op = value.getDefiningOp())
      mark(op);
    auto entry = sources.find(value);
    if (entry == sources.end())
      return;
    for (OpOperand *operand : entry->second) {
      pendingValues.push_back(operand->get());
      if (auto fed = targets.find(operand); fed != targets.end()) {
        llvm::append_range(pendingValues, fed->second);
        targets.erase(fed);
      }
    }
    sources.erase(entry);
  }

  /// Calls `onLive` with each op that turns out to be live.
  void propagate(function_ref<void(Operation *)> onLive = {}) {
    while (!pendingOps.empty()) {
      Operation *op = pendingOps.pop_back_val();
      markInputs(op);
      if (onLive)
        onLive(op);
      while (!pendingValues.empty())
        markValue(pendingValues.pop_back_val());
    }
  }

  /// Marks those of `writes` that the outside may see, or a live op that can
  /// run later.
  void markSeenWrites(ArrayRef<Operation *> writes) {
    StorageAnalysis storage(function, symbols);
    DenseMap<Operation *, unsigned> positions;
    // The first op that has each group. Only a loop that starts after it can
    // carry the group's bytes into another trip.
    DenseMap<unsigned, unsigned> births;
    DenseSet<unsigned> lent;
    for (Value argument : function.getArguments())
      if (std::optional<Place> place = storage.getPlace(argument))
        lent.insert(place->group);
    SmallVector<Operation *> ops;
    function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (Value result : op->getResults())
        if (std::optional<Place> place = storage.getPlace(result))
          births.try_emplace(place->group, ops.size());
      positions[op] = ops.size();
      ops.push_back(op);
    });

    // By group: each write, with the first position that can follow it.
    DenseMap<unsigned, SmallVector<std::pair<unsigned, Operation *>>> unseen;
    for (Operation *write : writes)
      for (auto [place, isWritten] : storage.getFootprint(write).accesses) {
        if (!isWritten)
          continue;
        if (lent.contains(place.group) || storage.isOutside(place) ||
            storage.isLent(place))
          mark(write);
        unsigned first = positions[write];
        for (Operation *at = write; at != function; at = at->getParentOp())
          if (!at->getBlock()->isEntryBlock())
            first = positions[&at->getParentRegion()->front().back()];
          else if (at->getNumRegions() &&
                   positions[at] >= births[place.group] &&
                   !isa<scf::IfOp, scf::IndexSwitchOp>(at))
            first = positions[at];
        unseen[place.group].emplace_back(first, write);
      }
    for (auto &[group, candidates] : unseen)
      llvm::sort(candidates, [](auto a, auto b) { return a.first > b.first; });

    auto look = [&](Operation *op) {
      if (isa<RegionBranchOpInterface, BranchOpInterface, scf::YieldOp,
              scf::ConditionOp>(op))
        return;
      for (Value operand : op->getOperands()) {
        std::optional<Place> place = storage.getPlace(operand);
        if (!place)
          continue;
        auto &candidates = unseen[place->group];
        while (!candidates.empty() && candidates.back().first < positions[op])
          mark(candidates.pop_back_val().second);
      }
    };
    for (Operation *op : ops)
      if (live.contains(op))
        look(op);
    propagate(look);
  }

  template <typename Range>
  llvm::BitVector findDead(Range values) const {
    llvm::BitVector dead;
    for (Value value : values)
      dead.push_back(sources.contains(value));
    return dead;
  }

  void dropDeadOperands(Operation *op) {
    if (auto branch = dyn_cast<BranchOpInterface>(op)) {
      for (auto [edge, successor] : llvm::enumerate(op->getSuccessors()))
        for (BlockArgument argument : llvm::reverse(successor->getArguments()))
          if (sources.contains(argument))
            branch.getSuccessorOperands(edge).erase(argument.getArgNumber());
    } else if (isStructured(op) || op->hasTrait<OpTrait::IsTerminator>()) {
      llvm::BitVector dead;
      for (OpOperand &operand : op->getOpOperands())
        dead.push_back(targets.contains(&operand));
      op->eraseOperands(dead);
    }
  }

  void sweep() {
    SmallVector<Operation *> dead, structured;
    SmallVector<Block *> kept;
    for (Block *block : blocks) {
      if (!live.contains(block->getParentOp()))
        continue;
      kept.push_back(block);
      for (Operation &op : *block) {
        if (!live.contains(&op)) {
          dead.push_back(&op);
          op.dropAllReferences();
          continue;
        }
        dropDeadOperands(&op);
        if (isStructured(&op))
          structured.push_back(&op);
      }
    }
    for (Operation *op : dead)
      op->erase();
    for (Block *block : kept)
      block->eraseArguments(findDead(block->getArguments()));
    // All are found first, since a rebuilt op may take the address of another.
    auto results = llvm::map_to_vector(
        structured, [&](Operation *op) { return findDead(op->getResults()); });
    for (auto [op, unused] : llvm::zip_equal(structured, results))
      if (unused.any())
        IRRewriter(op).eraseOpResults(op, unused);
  }

  FunctionOpInterface function;
  NearbySymbols &symbols;
  SmallVector<Block *> blocks;
  /// The flows that are not known to be live, by either end.
  RegionBranchSuccessorMapping targets;
  DenseMap<Value, SmallVector<OpOperand *, 2>> sources;
  DenseSet<Operation *> live;
  SmallVector<Operation *> pendingOps;
  SmallVector<Value> pendingValues;
};
} // namespace

void removeDeadCode(FunctionOpInterface function, NearbySymbols &symbols) {
  // Bounded, so that the time stays linear.
  constexpr unsigned kMaxRuns = 3;
  for (unsigned runs = 1; DeadCode(function, symbols).run() && runs < kMaxRuns;)
    ++runs;
}

} // namespace weir
