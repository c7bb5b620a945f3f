#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir::stream {

static bool isImmediate(Value timepoint) {
  return timepoint.getDefiningOp<TimepointImmediateOp>();
}

namespace {
struct DropImmediateWait : OpInterfaceRewritePattern<TimelineOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(TimelineOpInterface op,
                                PatternRewriter &rewriter) const override {
    OperandRange awaited = op.getAwaited();
    if (awaited.empty() || !llvm::all_of(awaited, isImmediate))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op.getAwaited().clear(); });
    return success();
  }
};
} // namespace

static LogicalResult exportOfImport(TimepointExportOp op,
                                    PatternRewriter &rewriter) {
  auto import = op.getAwaitTimepoint().getDefiningOp<TimepointImportOp>();
  if (!import || !llvm::equal(import.getOperandTypes(), op.getResultTypes()) ||
      !isAvailableAt(import, op))
    return failure();
  rewriter.replaceOp(op, import.getOperands());
  return success();
}

/// A new fence that only follows an imported one is that fence.
static LogicalResult reuseImportedFence(TimepointChainExternalOp op,
                                        PatternRewriter &rewriter) {
  auto import = op.getAwaitTimepoint().getDefiningOp<TimepointImportOp>();
  if (!import || import.getNumOperands() != 1 ||
      op.getExternalValues().size() != 1)
    return failure();
  Value source = import.getOperand(0), fence = op.getExternalValues()[0];
  auto followsChain = [&](Operation *user) {
    Operation *at = op->getBlock()->findAncestorOpInBlock(*user);
    return user == op || (at && op->isBeforeInBlock(at));
  };
  if (!fence.getDefiningOp<hal::FenceCreateOp>() || source == fence ||
      fence.getParentBlock() != op->getBlock() ||
      source.getType() != fence.getType() ||
      !llvm::all_of(fence.getUsers(), followsChain))
    return failure();
  rewriter.eraseOp(op);
  rewriter.replaceOp(fence.getDefiningOp(), source);
  return success();
}

static LogicalResult simplifyJoin(TimepointJoinOp op,
                                  PatternRewriter &rewriter) {
  SetVector<Value> timepoints;
  for (Value timepoint : op.getAwaitTimepoints()) {
    if (auto inner = timepoint.getDefiningOp<TimepointJoinOp>())
      timepoints.insert_range(inner.getAwaitTimepoints());
    else if (!isImmediate(timepoint))
      timepoints.insert(timepoint);
  }
  if (timepoints.contains(op) ||
      (timepoints.size() > 1 && llvm::equal(timepoints, op.getOperands())))
    return failure();
  if (timepoints.empty())
    rewriter.replaceOpWithNewOp<TimepointImmediateOp>(op, op.getType());
  else
    rewriter.replaceOp(
        op, joinTimepoints(rewriter, op.getLoc(), timepoints.getArrayRef()));
  return success();
}

static LogicalResult barrierOfAlloc(TimepointBarrierOp op,
                                    PatternRewriter &rewriter) {
  Value resource = op.getResource();
  if (!resource.getDefiningOp<ResourceAllocOp>() || !resource.hasOneUse() ||
      resource.getParentBlock() != op->getBlock())
    return failure();
  rewriter.replaceOp(op, {resource, TimepointImmediateOp::create(
                                        rewriter, op.getLoc(),
                                        op.getResultTimepoint().getType())});
  return success();
}

/// Whether `use` only hands a resource to the caller.
static bool isHandedOut(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<TensorExportOp>(user))
    return llvm::all_of(user->getUses(), isHandedOut);
  return user->hasTrait<OpTrait::ReturnLike>() &&
         isa<FunctionOpInterface>(user->getParentOp());
}

/// Whether the caller can wait for `timepoint`, whenever its block has run.
static bool reachesCaller(Value timepoint) {
  return llvm::any_of(timepoint.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (user->getBlock() != timepoint.getParentBlock())
      return false;
    if (isa<TimepointJoinOp, TimepointExportOp>(user))
      return llvm::any_of(user->getResults(), reachesCaller);
    return isa<TimepointChainExternalOp>(user) || isHandedOut(use);
  });
}

/// Whether the work behind `await` has a result that only the host's wait makes
/// ready.
static bool servesOtherResults(TimepointAwaitOp await) {
  Operation *work = await.getAwaitTimepoint().getDefiningOp();
  return work && llvm::any_of(work->getResults(), [](Value result) {
           return isResource(result) &&
                  !llvm::all_of(result.getUsers(),
                                llvm::IsaPred<TimelineOpInterface>);
         });
}

static LogicalResult barrierOfAwait(TimepointBarrierOp op,
                                    PatternRewriter &rewriter) {
  auto await = op.getResource().getDefiningOp<TimepointAwaitOp>();
  if (!await || await.getSync() || !hasNoWriteBetween(await, op) ||
      servesOtherResults(await))
    return failure();
  // Users in this function still need the host's wait, and so does a caller
  // who gets no timepoint.
  bool staysHere = !llvm::all_of(op.getResult().getUses(), isHandedOut) ||
                   !reachesCaller(op.getResultTimepoint());
  Value resource =
      staysHere ? op.getResource() : getTiedOperand(op.getResource())->get();
  rewriter.replaceOp(op, {resource, await.getAwaitTimepoint()});
  return success();
}

static LogicalResult dropImmediateAwait(TimepointAwaitOp op,
                                        PatternRewriter &rewriter) {
  auto isAwaitedAlready = [&](Value resource) {
    auto earlier = resource.getDefiningOp<TimepointAwaitOp>();
    return earlier && earlier != op && !op.getSync() &&
           earlier.getAwaitTimepoint() == op.getAwaitTimepoint();
  };
  if (llvm::is_contained(op->getUsers(), op) ||
      (!isImmediate(op.getAwaitTimepoint()) &&
       (op.getResults().empty() ||
        !llvm::all_of(op.getResourceOperands(), isAwaitedAlready))))
    return failure();
  rewriter.replaceOp(op, op.getResourceOperands());
  return success();
}

// An await also holds back what follows it, so it passes only ops that neither
// touch memory nor wait.
static LogicalResult sinkAwait(TimepointAwaitOp op, PatternRewriter &rewriter) {
  return failure(op.getSync() ||
                 failed(sinkToUsers(op, rewriter, isMemoryEffectFree)));
}

static LogicalResult awaitWholeOfSubview(TimepointAwaitOp op,
                                         PatternRewriter &rewriter) {
  for (auto [resource, size, result] :
       llvm::zip_equal(op.getResourceOperandsMutable(),
                       op.getResourceOperandSizesMutable(), op.getResults())) {
    auto subview = resource.get().getDefiningOp<ResourceSubviewOp>();
    if (!subview || !isAvailableAt(subview, op))
      continue;
    rewriter.setInsertionPointAfter(op);
    auto view = cast<ResourceSubviewOp>(rewriter.clone(*subview));
    rewriter.replaceAllUsesWith(result, view);
    rewriter.modifyOpInPlace(op, [&] {
      view.getSourceMutable().set(result);
      resource.set(subview.getSource());
      size.set(subview.getSourceSize());
    });
    return success();
  }
  return failure();
}

/// Replaces `awaits` with one, at the first, that lists each resource once.
static void mergeAwaits(ArrayRef<TimepointAwaitOp> awaits,
                        PatternRewriter &rewriter) {
  MapVector<Value, Value> sizes;
  for (TimepointAwaitOp await : awaits)
    for (auto [resource, size] : llvm::zip_equal(
             await.getResourceOperands(), await.getResourceOperandSizes()))
      sizes.insert({resource, size});
  TimepointAwaitOp first = awaits.front();
  auto resources = llvm::to_vector(sizes.keys());
  rewriter.setInsertionPoint(first);
  auto merged = TimepointAwaitOp::create(
      rewriter, first.getLoc(), TypeRange(ValueRange(resources)), resources,
      llvm::to_vector(sizes.values()), first.getAwaitTimepoint(),
      first.getSync());
  for (TimepointAwaitOp await : awaits)
    rewriter.replaceOp(
        await,
        llvm::map_to_vector(await.getResourceOperands(), [&](Value value) {
          return Value(merged.getResult(sizes.find(value) - sizes.begin()));
        }));
}

static LogicalResult groupAwaits(TimepointAwaitOp op,
                                 PatternRewriter &rewriter) {
  auto canMoveUp = [&](Operation *other) {
    return llvm::all_of(other->getOperands(),
                        [&](Value value) { return isAvailableAt(value, op); });
  };
  if (!canMoveUp(op))
    return failure();
  SmallVector<TimepointAwaitOp> group = {op};
  for (Operation *user : op.getAwaitTimepoint().getUsers()) {
    auto later = dyn_cast<TimepointAwaitOp>(user);
    if (later && later->getBlock() == op->getBlock() &&
        op->isBeforeInBlock(later) && later.getSync() == op.getSync() &&
        isBlocking(later) == isBlocking(op) && canMoveUp(later))
      group.push_back(later);
  }
  if (group.size() == 1 &&
      SetVector<Value>(llvm::from_range, op.getResourceOperands()).size() ==
          op.getNumResults())
    return failure();
  llvm::sort(group,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  mergeAwaits(group, rewriter);
  return success();
}

void addTimepointFolds(RewritePatternSet &patterns) {
  patterns.add<DropImmediateWait>(patterns.getContext());
  addFolds(patterns, exportOfImport, reuseImportedFence, simplifyJoin,
           barrierOfAlloc, barrierOfAwait, dropImmediateAwait, sinkAwait,
           awaitWholeOfSubview, groupAwaits);
}

} // namespace weir::stream
