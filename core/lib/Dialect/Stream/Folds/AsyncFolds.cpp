// Folds of the async ops that have no regions.

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace weir::stream {

static bool isZero(Value value) { return matchPattern(value, m_Zero()); }

/// Whether a pattern that starts at `offset` lines up with one that starts at
/// 0.
static bool isAligned(Value offset, Value pattern) {
  int64_t bytes = pattern.getType().getIntOrFloatBitWidth() / 8;
  std::optional<int64_t> constant = getConstantIntValue(offset);
  return bytes == 1 || (constant && *constant % bytes == 0);
}

template <typename OpT>
static LogicalResult sinkToFirstUser(OpT op, PatternRewriter &rewriter) {
  // Outside a region, an await operand holds the host up for what follows.
  if (auto timeline = dyn_cast<TimelineOpInterface>(op.getOperation());
      timeline && !timeline.getAwaited().empty())
    return failure();
  return sinkToUsers(op, rewriter, [](Operation *) { return true; });
}

static LogicalResult constantToSplat(AsyncConstantOp op,
                                     PatternRewriter &rewriter) {
  auto elements = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!elements || !elements.getElementType().isIntOrFloat())
    return failure();
  APInt bits = isa<FloatType>(elements.getElementType())
                   ? elements.getSplatValue<APFloat>().bitcastToAPInt()
                   : elements.getSplatValue<APInt>();
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, bits.getBitWidth()))
    return failure();
  Value pattern = arith::ConstantOp::create(
      rewriter, op.getLoc(),
      rewriter.getIntegerAttr(rewriter.getIntegerType(bits.getBitWidth()),
                              bits));
  rewriter.replaceOpWithNewOp<AsyncSplatOp>(
      op, op.getType(), op.getAwaitTimepoint(), pattern, op.getResultSize(),
      op.getAffinityAttr());
  return success();
}

static LogicalResult forwardClone(AsyncCloneOp op, PatternRewriter &rewriter) {
  // A clone that names a device may be what puts the bytes there.
  if (op.getType() != op.getSource().getType() || op.getAffinityAttr() ||
      !isSameIndex(op.getSourceSize(), op.getResultSize()) ||
      !canForwardCopy(op))
    return failure();
  rewriter.replaceOp(op, op.getSource());
  return success();
}

static LogicalResult wholeSliceToClone(AsyncSliceOp op,
                                       PatternRewriter &rewriter) {
  if (!isZero(op.getSourceOffset()) ||
      !isSameIndex(op.getSourceSize(), op.getResultSize()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncCloneOp>(
      op, op.getType(), op.getSource(), op.getSourceSize(), op.getResultSize(),
      op.getAffinityAttr());
  return success();
}

static LogicalResult sliceOfSplat(AsyncSliceOp op, PatternRewriter &rewriter) {
  auto splat = op.getSource().getDefiningOp<AsyncSplatOp>();
  if (!splat || !isFreshAndReadOnly(splat) ||
      !isAligned(op.getSourceOffset(), splat.getValue()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncSplatOp>(
      op, op.getType(), splat.getAwaitTimepoint(), splat.getValue(),
      op.getResultSize(), op.getAffinityAttr());
  return success();
}

static bool isAwaitFree(Value value) {
  auto timeline = value.getDefiningOp<TimelineOpInterface>();
  return !timeline || timeline.getAwaited().empty();
}

static LogicalResult wholeFillToSplat(AsyncFillOp op,
                                      PatternRewriter &rewriter) {
  if (!isZero(op.getTargetOffset()) ||
      !isSameIndex(op.getTargetLength(), op.getTargetSize()) ||
      !isPrivateTo(op.getTarget(), op) || !isAwaitFree(op.getTarget()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncSplatOp>(op, op.getType(), Value(),
                                            op.getValue(), op.getTargetSize(),
                                            op.getAffinityAttr());
  return success();
}

static LogicalResult dropFillOfSameSplat(AsyncFillOp op,
                                         PatternRewriter &rewriter) {
  auto splat = op.getTarget().getDefiningOp<AsyncSplatOp>();
  if (!splat || splat.getValue() != op.getValue() || !isPrivateTo(splat, op) ||
      !isAligned(op.getTargetOffset(), op.getValue()))
    return failure();
  rewriter.replaceOp(op, splat);
  return success();
}

static LogicalResult joinAdjacentFills(AsyncFillOp op,
                                       PatternRewriter &rewriter) {
  auto first = op.getTarget().getDefiningOp<AsyncFillOp>();
  if (!first || first->getNextNode() != op || !first->hasOneUse() ||
      first.getValue() != op.getValue() ||
      first.getAffinityAttr() != op.getAffinityAttr() ||
      !isAligned(first.getTargetLength(), op.getValue()))
    return failure();
  std::optional<int64_t> start = getConstantIntValue(first.getTargetOffset()),
                         length = getConstantIntValue(first.getTargetLength()),
                         next = getConstantIntValue(op.getTargetOffset());
  if (!start || !length || !next ||
      static_cast<uint64_t>(*start) + *length != static_cast<uint64_t>(*next) ||
      !getConstantIntValue(op.getTargetLength()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncFillOp>(
      op, op.getType(), first.getTarget(), first.getTargetSize(),
      first.getTargetOffset(), op.getTargetEnd(),
      createSum(rewriter, op.getLoc(), first.getTargetLength(),
                op.getTargetLength()),
      op.getValue(), op.getAffinityAttr());
  rewriter.eraseOp(first);
  return success();
}

/// An update of storage with itself, or with the result of writing it in place.
static LogicalResult dropSelfUpdate(AsyncUpdateOp op,
                                    PatternRewriter &rewriter) {
  Value update = op.getUpdate();
  OpOperand *tied = getTiedOperand(update);
  bool isRewritten = tied && tied->get() == op.getTarget() &&
                     !update.getDefiningOp<ResourceSubviewOp>() &&
                     !update.getDefiningOp()->getNumRegions() &&
                     llvm::all_of(update.getUses(), isPlainRead);
  if ((update != op.getTarget() && !isRewritten) ||
      update.getType() != op.getType() || !isZero(op.getTargetOffset()))
    return failure();
  rewriter.replaceOp(op, update);
  return success();
}

static LogicalResult wholeUpdateToClone(AsyncUpdateOp op,
                                        PatternRewriter &rewriter) {
  if (!isZero(op.getTargetOffset()) ||
      !isSameIndex(op.getUpdateSize(), op.getTargetSize()) ||
      !isPrivateTo(op.getTarget(), op) || !isAwaitFree(op.getTarget()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncCloneOp>(
      op, op.getType(), op.getUpdate(), op.getUpdateSize(), op.getTargetSize(),
      op.getAffinityAttr());
  return success();
}

static LogicalResult updateFromSplatToFill(AsyncUpdateOp op,
                                           PatternRewriter &rewriter) {
  auto splat = op.getUpdate().getDefiningOp<AsyncSplatOp>();
  if (!splat || splat.getAwaitTimepoint() || !isFreshAndReadOnly(splat) ||
      !isAligned(op.getTargetOffset(), splat.getValue()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncFillOp>(
      op, op.getType(), op.getTarget(), op.getTargetSize(),
      op.getTargetOffset(), op.getTargetEnd(), op.getUpdateSize(),
      splat.getValue(), op.getAffinityAttr());
  return success();
}

/// Whether two values are known to be different storage.
static bool areDistinct(Value a, Value b) {
  a = getTiedBase(a);
  b = getTiedBase(b);
  auto isKnownRoot = [](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      return isa<StreamableOpInterface>(value.getDefiningOp());
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  };
  return a != b && isKnownRoot(a) && isKnownRoot(b);
}

static LogicalResult updateFromSliceToCopy(AsyncUpdateOp op,
                                           PatternRewriter &rewriter) {
  auto slice = op.getUpdate().getDefiningOp<AsyncSliceOp>();
  // The slice is what makes an update from overlapping bytes safe.
  if (!slice || !isPrivateTo(slice, op) || !hasNoWriteBetween(slice, op) ||
      slice.getAffinityAttr() != op.getAffinityAttr() ||
      !areDistinct(slice.getSource(), op.getTarget()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncCopyOp>(
      op, op.getType(), op.getTarget(), op.getTargetSize(),
      op.getTargetOffset(), op.getTargetEnd(), slice.getSource(),
      slice.getSourceSize(), slice.getSourceOffset(), slice.getSourceEnd(),
      op.getUpdateSize(), op.getAffinityAttr());
  return success();
}

static LogicalResult wholeCopyToUpdate(AsyncCopyOp op,
                                       PatternRewriter &rewriter) {
  if (!isZero(op.getSourceOffset()) ||
      !isSameIndex(op.getLength(), op.getSourceSize()))
    return failure();
  rewriter.replaceOpWithNewOp<AsyncUpdateOp>(
      op, op.getType(), op.getTarget(), op.getTargetSize(),
      op.getTargetOffset(), op.getTargetEnd(), op.getSource(),
      op.getSourceSize(), op.getAffinityAttr());
  return success();
}

static LogicalResult localTransferToClone(AsyncTransferOp op,
                                          PatternRewriter &rewriter) {
  if (!op.isLocalCopy())
    return failure();
  rewriter.replaceOpWithNewOp<AsyncCloneOp>(
      op, op.getType(), op.getSource(), op.getSourceSize(), op.getResultSize(),
      op.getPlacement());
  return success();
}

static LogicalResult skipIntermediateTransfer(AsyncTransferOp op,
                                              PatternRewriter &rewriter) {
  auto first = op.getSource().getDefiningOp<AsyncTransferOp>();
  if (!first || first.getExecutionAffinityAttr() ||
      !isFreshAndReadOnly(first) || !hasNoWriteBetween(first, op))
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.getSourceMutable().set(first.getSource());
    op.getSourceSizeMutable().set(first.getSourceSize());
    op.setSourceAffinityAttr(first.getSourceAffinityAttr());
  });
  return success();
}

static LogicalResult foldCast(AsyncCastOp op, PatternRewriter &rewriter) {
  if (op.getSource() == op.getResult())
    return failure();
  if (op.getType() == op.getSource().getType()) {
    rewriter.replaceOp(op, op.getSource());
    return success();
  }
  auto first = op.getSource().getDefiningOp<AsyncCastOp>();
  if (!first)
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.getSourceMutable().set(first.getSource());
    op.getSourceSizeMutable().set(first.getSourceSize());
  });
  return success();
}

static LogicalResult loadAsCastType(AsyncLoadOp op, PatternRewriter &rewriter) {
  auto bitcast =
      op->hasOneUse() ? dyn_cast<arith::BitcastOp>(*op->user_begin()) : nullptr;
  if (!bitcast)
    return failure();
  rewriter.replaceOp(
      bitcast, AsyncLoadOp::create(rewriter, op.getLoc(), bitcast.getType(),
                                   op.getSource(), op.getSourceSize(),
                                   op.getSourceOffset()));
  return success();
}

static LogicalResult storeUncastValue(AsyncStoreOp op,
                                      PatternRewriter &rewriter) {
  auto bitcast = op.getValue().getDefiningOp<arith::BitcastOp>();
  if (!bitcast)
    return failure();
  rewriter.modifyOpInPlace(op,
                           [&] { op.getValueMutable().set(bitcast.getIn()); });
  return success();
}

/// Stages only the loaded bytes of a resource that was cloned just to be read.
static LogicalResult stageOnlyLoadedBytes(AsyncLoadOp op,
                                          PatternRewriter &rewriter) {
  auto transfer = op.getSource().getDefiningOp<AsyncTransferOp>();
  auto clone =
      transfer ? transfer.getSource().getDefiningOp<AsyncCloneOp>() : nullptr;
  if (!clone || !isPrivateTo(transfer, op) || !isPrivateTo(clone, transfer) ||
      !hasNoWriteBetween(clone, op) || !op.getType().isIntOrFloat() ||
      op.getType().getIntOrFloatBitWidth() % 8 ||
      op->getParentOfType<AsyncExecuteOp>())
    return failure();
  Location location = op.getLoc();
  Value size = arith::ConstantIndexOp::create(
      rewriter, location, op.getType().getIntOrFloatBitWidth() / 8);
  Value slice = AsyncSliceOp::create(
      rewriter, location, clone.getSource().getType(), clone.getSource(),
      clone.getSourceSize(), op.getSourceOffset(),
      createSum(rewriter, location, op.getSourceOffset(), size), size,
      clone.getAffinityAttr());
  Value staged = AsyncTransferOp::create(
      rewriter, location, transfer.getType(), slice, size, size,
      transfer.getSourceAffinityAttr(), transfer.getTargetAffinityAttr(),
      transfer.getExecutionAffinityAttr());
  rewriter.replaceOpWithNewOp<AsyncLoadOp>(
      op, op.getType(), staged, size,
      arith::ConstantIndexOp::create(rewriter, location, 0));
  return success();
}

void addAsyncFolds(RewritePatternSet &patterns) {
  addFolds(patterns, sinkToFirstUser<AsyncSplatOp>,
           sinkToFirstUser<AsyncAllocaOp>, narrowPatternOf<AsyncSplatOp>,
           narrowPatternOf<AsyncFillOp>, constantToSplat, forwardClone,
           wholeSliceToClone, sliceOfSplat, dropFillOfSameSplat,
           wholeFillToSplat, joinAdjacentFills, dropSelfUpdate,
           wholeUpdateToClone, updateFromSplatToFill, updateFromSliceToCopy,
           wholeCopyToUpdate, localTransferToClone, skipIntermediateTransfer,
           foldCast, loadAsCastType, storeUncastValue, stageOnlyLoadedBytes);
}

} // namespace weir::stream
