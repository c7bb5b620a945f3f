#include "Scheduling/Waits.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Scheduling/Graph.h"

namespace weir {

using namespace stream;

bool Waits::canWaitByItself(Operation *op) {
  if (getCompletion(op) || isa<TimepointBarrierOp, TestTimelineAwareOp>(op))
    return true;
  auto aware = dyn_cast<TimelineAwareOpInterface>(op);
  return aware && !aware.getWaitFences().empty();
}

bool Waits::canTakeOverAwait(Operation *op) {
  return getCompletion(op) && llvm::any_of(op->getOperands(), [&](Value input) {
           auto await = input.getDefiningOp<TimepointAwaitOp>();
           return await && !await.getSync() &&
                  await->getBlock() == op->getBlock();
         });
}

bool Waits::isLastFenceWait(Operation *op) {
  auto await = dyn_cast<TimepointAwaitOp>(op);
  return await && !await.getSync() && endsFunction(op->getBlock()) &&
         await.getAwaitTimepoint().getDefiningOp<TimepointImportOp>();
}

TimepointAwaitOp Waits::createAwait(Location location, Value timepoint,
                                    ValueRange resources, ValueRange sizes) {
  auto await = TimepointAwaitOp::create(builder, location, resources.getTypes(),
                                        resources, sizes, timepoint);
  ownAwaits.insert(await);
  return await;
}

void Waits::awaitResults(AsyncExecuteOp execute) {
  if (execute.getResults().empty())
    return;
  builder.setInsertionPointAfter(execute);
  TimepointAwaitOp await =
      createAwait(execute.getLoc(), execute.getResultTimepoint(),
                  execute.getResults(), execute.getResultSizes());
  for (auto [raw, ready] : llvm::zip(execute.getResults(), await.getResults()))
    raw.replaceAllUsesExcept(ready, await);
  resultAwaits.push_back(await);
}

void Waits::addAsyncWait(Operation *op, ArrayRef<Value> timepoints) {
  asyncWaits.emplace_back(op, timepoints);
}

/// A size of `resource` that is known wherever the resource is. Null if none.
static Value findDefinedSize(Value resource) {
  return getStatedSize(resource.getDefiningOp(), resource);
}

void Waits::addHostWait(Operation *op, ArrayRef<Value> timepoints,
                        ArrayRef<OpOperand *> uses) {
  builder.setInsertionPoint(op);
  if (uses.empty()) {
    pins.emplace_back(joinTimepoints(builder, op->getLoc(), timepoints), op);
    return;
  }
  MapVector<Value, Value> sizes;
  for (OpOperand *use : uses) {
    // One wait for a timepoint is enough.
    if (auto inner = use->get().getDefiningOp<TimepointAwaitOp>();
        inner && ownAwaits.contains(inner) &&
        llvm::is_contained(timepoints, inner.getAwaitTimepoint()))
      use->set(getTiedOperand(use->get())->get());
    Value resource = use->get();
    Value &size = sizes[resource];
    for (Value candidate :
         {getStatedSize(op, resource), findDefinedSize(resource)})
      size = size ? size : candidate;
    // A size that is stated inside `op` will do if it is defined outside.
    Value inner = getStatedSize(use->getOwner(), resource);
    if (!size && inner &&
        !op->isAncestor(inner.getParentRegion()->getParentOp()))
      size = inner;
  }
  for (auto &[resource, size] : sizes)
    if (!size)
      size = ResourceSizeOp::create(builder, op->getLoc(),
                                    builder.getIndexType(), resource, nullptr);
  TimepointAwaitOp await = createAwait(
      op->getLoc(), joinTimepoints(builder, op->getLoc(), timepoints),
      llvm::to_vector(sizes.keys()), llvm::to_vector(sizes.values()));
  bypassed.insert(await);
  for (OpOperand *use : uses)
    use->set(await.getResult(sizes.find(use->get()) - sizes.begin()));
}

/// Blocks the host where no operand can carry the wait.
util::OptimizationBarrierOp Waits::pin(Value timepoint, Operation *before) {
  // Any resource will do that is at hand wherever the timepoint is.
  Value resource, size;
  SmallVector<Operation *> sources = {timepoint.getDefiningOp()};
  while (!size && !sources.empty()) {
    Operation *source = sources.pop_back_val();
    if (!source)
      continue;
    for (Value value : llvm::concat<Value>(ValueRange(source->getResults()),
                                           ValueRange(source->getOperands()))) {
      if (!size && isResource(value))
        size = getStatedSize(source, resource = value);
      if (isa<TimepointType>(value.getType()) &&
          value.getDefiningOp() != source)
        sources.push_back(value.getDefiningOp());
    }
  }
  builder.setInsertionPoint(before);
  Location location = before->getLoc();
  // IREE deletes an await without resources, and cannot read its text.
  if (!size) {
    size = arith::ConstantIndexOp::create(builder, location, 0);
    resource = ResourceAllocOp::create(
        builder, location, builder.getType<ResourceType>(Lifetime::Transient),
        size, /*uninitialized=*/true, nullptr);
  }
  TimepointAwaitOp await = createAwait(location, timepoint, resource, size);
  await.setSync(true);
  return util::OptimizationBarrierOp::create(
      builder, location, resource.getType(), await.getResults());
}

static bool isView(Value value) {
  return isa_and_present<TensorExportOp, ResourceSubviewOp>(
      value.getDefiningOp());
}

/// If `operand` is a view of what we await, gives it views of its own, and
/// returns the use of the await. Otherwise returns `operand`.
OpOperand *Waits::lookThroughViews(OpOperand &operand) {
  // Bounded, since unreachable views may form a circle.
  constexpr unsigned kMostViews = 4;
  Value base = operand.get();
  for (unsigned views = 0; views < kMostViews && isView(base); ++views)
    base = getTiedOperand(base)->get();
  if (!ownAwaits.contains(base.getDefiningOp()))
    return &operand;
  OpOperand *use = &operand;
  for (; isView(use->get()); use = getTiedOperand(use->get()))
    if (Operation *view = use->get().getDefiningOp(); !view->hasOneUse())
      use->set(OpBuilder(view).clone(*view)->getResult(0));
  return use;
}

void Waits::takeOverAwaits(Operation *op, SmallVectorImpl<Value> &timepoints) {
  bool isFenced = isa<TimelineAwareOpInterface>(op);
  for (OpOperand &operand : op->getOpOperands()) {
    OpOperand *use = lookThroughViews(operand);
    while (auto await = use->get().getDefiningOp<TimepointAwaitOp>()) {
      // An await of the input may order other blocks too, so only its own block
      // can take it over: that block's exit waits make up for it.
      bool isOwn = ownAwaits.contains(await);
      bool mayOrderOthers = !isOwn && !isLastFenceWait(await);
      if (await.getSync() || (!isOwn && isFenced) ||
          (mayOrderOthers && await->getBlock() != op->getBlock()))
        break;
      timepoints.push_back(await.getAwaitTimepoint());
      bypassed.insert(await);
      use->set(getTiedOperand(use->get())->get());
      if (mayOrderOthers)
        addExitWait(op->getResults().back(), ExitWait::Guarded);
    }
  }
}

void Waits::applyAsyncWait(Operation *op, ArrayRef<Value> timepoints) {
  if (auto timeline = dyn_cast<TimelineOpInterface>(op))
    return addAwaits(builder, timeline, timepoints);
  builder.setInsertionPoint(op);
  Location location = op->getLoc();
  auto aware = cast<TimelineAwareOpInterface>(op);
  Type type = aware.getSignalFence().getType();
  Value timepoint = joinTimepoints(builder, location, timepoints);
  published.append(timepoints.begin(), timepoints.end());
  Value fence =
      TimepointExportOp::create(builder, location, type, timepoint, nullptr)
          .getResult(0);
  if (auto test = dyn_cast<TestTimelineAwareOp>(op))
    return test.getWaitsMutable().append(fence);
  OpOperand *wait = aware.getWaitFences().front();
  wait->set(hal::FenceJoinOp::create(builder, location, type,
                                     ValueRange{wait->get(), fence},
                                     builder.getI64IntegerAttr(0)));
}

void Waits::replaceBarrier(TimepointBarrierOp barrier,
                           ArrayRef<Value> timepoints) {
  builder.setInsertionPoint(barrier);
  Value timepoint = joinTimepoints(builder, barrier.getLoc(), timepoints);
  published.push_back(timepoint);
  replacedBarriers[barrier.getResultTimepoint()] = timepoint;
  barrier->replaceAllUsesWith(ValueRange{barrier.getResource(), timepoint});
}

void Waits::sinkResultAwaits() {
  struct Move {
    TimepointAwaitOp await;
    /// The results in use, each with its first user, earliest first.
    SmallVector<std::pair<OpResult, Operation *>, 1> uses;
  };
  // All positions are found first: each move makes MLIR renumber the block.
  SmallVector<Move> moves;
  for (TimepointAwaitOp await : llvm::reverse(resultAwaits)) {
    Move &move = moves.emplace_back(Move{await, {}});
    Block *block = await->getBlock();
    for (OpResult result : await.getResults()) {
      Operation *first = &block->back();
      for (Operation *user : result.getUsers())
        if (Operation *at = block->findAncestorOpInBlock(*user);
            at && at->isBeforeInBlock(first))
          first = at;
      if (!result.use_empty())
        move.uses.emplace_back(result, first);
    }
    llvm::sort(move.uses, [](const auto &a, const auto &b) {
      if (a.second == b.second)
        return a.first.getResultNumber() < b.first.getResultNumber();
      return a.second->isBeforeInBlock(b.second);
    });
  }
  SmallVector<TimepointAwaitOp> replaced;
  for (auto &[await, uses] : moves) {
    if (llvm::equal(llvm::make_first_range(uses), await.getResults())) {
      await->moveBefore(uses.front().second);
      continue;
    }
    replaced.push_back(await);
    if (uses.empty())
      continue;
    SmallVector<Value> resources, sizes;
    for (OpResult result : llvm::make_first_range(uses)) {
      resources.push_back(await.getOperand(result.getResultNumber()));
      sizes.push_back(
          await.getResourceOperandSizes()[result.getResultNumber()]);
    }
    builder.setInsertionPoint(uses.front().second);
    TimepointAwaitOp sunk = createAwait(
        await.getLoc(), await.getAwaitTimepoint(), resources, sizes);
    for (auto [use, result] : llvm::zip_equal(uses, sunk.getResults()))
      use.first.replaceAllUsesWith(result);
  }
  for (TimepointAwaitOp await : replaced)
    await.erase();
}

/// Adds `timepoint` to `reached`, with all that it waits for within `block`.
static void markReached(Value timepoint, Block *block, ValueSet &reached) {
  SmallVector<Value> pending = {timepoint};
  while (!pending.empty()) {
    Value next = pending.pop_back_val();
    if (next.getParentBlock() != block || !reached.insert(next).second)
      continue;
    Operation *op = next.getDefiningOp();
    if (auto timeline = dyn_cast_if_present<TimelineOpInterface>(op))
      llvm::append_range(pending, timeline.getAwaited().getAsOperandRange());
    else if (isa_and_present<TimepointJoinOp>(op))
      llvm::append_range(pending, op->getOperands());
  }
}

/// The awaits that later passes leave in `block`. Those sink an await to its
/// users, hand it to a timeline op, or delete it along with dead users.
static SmallVector<TimepointAwaitOp> getLastingAwaits(Block *block) {
  SmallVector<TimepointAwaitOp> awaits;
  DenseSet<Operation *> live, needingHost;
  for (Operation &op : llvm::reverse(*block)) {
    bool isUsed = false, isNeeded = false;
    for (Operation *user : op.getUsers()) {
      Operation *at = block->findAncestorOpInBlock(*user);
      isUsed |= live.contains(at);
      isNeeded |= needingHost.contains(at);
    }
    isNeeded |= isUsed && isa<AsyncLoadOp>(op);
    if (isUsed || isNeeded)
      live.insert(&op);
    if (auto await = dyn_cast<TimepointAwaitOp>(op)) {
      if (isNeeded || await.getSync())
        awaits.push_back(await);
    } else if (!isa<TimelineOpInterface, TimepointBarrierOp>(op) &&
               (isNeeded || !wouldOpBeTriviallyDead(&op))) {
      needingHost.insert(&op);
      live.insert(&op);
    }
  }
  return awaits;
}

/// Whether an op that stays on the host uses an await of `timepoint` directly.
/// That spares most blocks a search for their lasting awaits.
static bool isPlainlyAwaited(Value timepoint, Block *block) {
  auto needsHost = [&](Operation *user) {
    return user->getBlock() == block &&
           !isa<TimelineOpInterface, TimepointBarrierOp, TimepointAwaitOp>(
               user) &&
           !user->getNumRegions() && !wouldOpBeTriviallyDead(user);
  };
  return timepoint.getParentBlock() == block &&
         llvm::any_of(timepoint.getUsers(), [&](Operation *await) {
           return isa<TimepointAwaitOp>(await) && await->getBlock() == block &&
                  llvm::any_of(await->getUsers(), needsHost);
         });
}

/// A barrier that stays has no work of ours behind it. IREE cannot compile a
/// blocking wait for such barriers alone.
static bool isOfBarriersOnly(Value timepoint) {
  SetVector<Value> parts;
  parts.insert(timepoint);
  for (size_t next = 0; next < parts.size(); ++next)
    if (auto join = parts[next].getDefiningOp<TimepointJoinOp>())
      parts.insert_range(join->getOperands());
    else if (!parts[next].getDefiningOp<TimepointBarrierOp>())
      return false;
  return true;
}

void Waits::applyExitWaits() {
  auto resolve = [&](Value timepoint) {
    while (Value replacement = replacedBarriers.lookup(timepoint))
      timepoint = replacement;
    return timepoint;
  };
  ValueSet reached, guarded;
  for (Value timepoint : llvm::map_range(published, resolve))
    if (endsFunction(timepoint.getParentBlock()))
      markReached(timepoint, timepoint.getParentBlock(), guarded);

  DenseSet<Block *> scanned;
  for (auto [original, wait] : llvm::reverse(exitWaits)) {
    Block *block = original.getParentBlock();
    Value timepoint = resolve(original);
    if (reached.contains(timepoint) ||
        (wait == ExitWait::Guarded && guarded.contains(timepoint)) ||
        (timepoint != original && endsFunction(block)) ||
        isOfBarriersOnly(timepoint))
      continue;
    if (isPlainlyAwaited(timepoint, block))
      markReached(timepoint, block, reached);
    else if (scanned.insert(block).second)
      for (TimepointAwaitOp await : getLastingAwaits(block))
        markReached(await.getAwaitTimepoint(), block, reached);
    if (reached.contains(timepoint))
      continue;
    if (explains)
      emitRemark(block->back().getLoc(),
                 "wait: the host waits before it leaves the block")
              .attachNote(timepoint.getLoc())
          << (wait == ExitWait::DoneForMemory
                  ? "the memory cap leaves no room for this work beside what "
                    "comes next"
                  : "this work touches storage that other blocks or the caller "
                    "may write");
    pin(timepoint, &block->back());
    markReached(timepoint, block, reached);
  }
}

void Waits::finish() {
  SmallVector<util::OptimizationBarrierOp> pinned;
  for (auto [timepoint, before] : pins)
    pinned.push_back(pin(timepoint, before));
  SmallVector<std::pair<TimepointBarrierOp, SmallVector<Value>>> barriers;
  for (auto &[op, extra] : asyncWaits) {
    SmallVector<Value, 16> timepoints;
    takeOverAwaits(op, timepoints);
    llvm::append_range(timepoints, extra);
    if (timepoints.empty())
      continue;
    if (auto barrier = dyn_cast<TimepointBarrierOp>(op))
      barriers.emplace_back(barrier, ArrayRef(timepoints));
    else
      applyAsyncWait(op, timepoints);
  }
  // Last ones first, since a barrier may wait for an earlier one.
  for (auto &[barrier, timepoints] : llvm::reverse(barriers))
    replaceBarrier(barrier, timepoints);
  for (TimepointBarrierOp barrier : llvm::make_first_range(barriers))
    barrier->dropAllReferences();
  for (util::OptimizationBarrierOp user : pinned)
    if (auto await = user.getOperand(0).getDefiningOp<TimepointAwaitOp>();
        isOfBarriersOnly(await.getAwaitTimepoint())) {
      user.erase();
      await.erase();
    }

  DenseSet<Operation *> sinkable(resultAwaits.begin(), resultAwaits.end());
  SmallVector<Operation *> candidates = bypassed.takeVector();
  DenseSet<Operation *> erased;
  while (!candidates.empty()) {
    Operation *await = candidates.pop_back_val();
    if (erased.contains(await) || sinkable.contains(await) ||
        !await->use_empty())
      continue;
    for (Value input : await->getOperands())
      if (auto inner = input.getDefiningOp<TimepointAwaitOp>();
          inner && !inner.getSync())
        candidates.push_back(inner);
    erased.insert(await);
    await->erase();
  }
  sinkResultAwaits();
  applyExitWaits();
  for (TimepointBarrierOp barrier : llvm::make_first_range(barriers))
    barrier.erase();
}

} // namespace weir
