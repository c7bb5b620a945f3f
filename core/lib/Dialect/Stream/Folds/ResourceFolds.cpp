// Folds of resource and channel ops.

#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Stream/HostOps.h"

namespace weir::stream {

static Value findKnownSize(Value resource, Operation *at) {
  if (Value size = getStatedSize(resource.getDefiningOp(), resource))
    return size;
  for (Operation *user : resource.getUsers()) {
    // A user that may not run promises nothing.
    Value size = user->getBlock() == at->getBlock()
                     ? getStatedSize(user, resource)
                     : Value();
    if (size && !size.getDefiningOp<ResourceSizeOp>() &&
        isAvailableAt(size, at))
      return size;
  }
  return {};
}

static LogicalResult foldSize(ResourceSizeOp op, PatternRewriter &rewriter) {
  if (auto select = op.getResource().getDefiningOp<arith::SelectOp>()) {
    auto sizeOf = [&](Value resource) -> Value {
      return ResourceSizeOp::create(rewriter, op.getLoc(), op.getType(),
                                    resource, op.getAffinityAttr());
    };
    Value ifTrue = sizeOf(select.getTrueValue());
    rewriter.replaceOpWithNewOp<arith::SelectOp>(
        op, select.getCondition(), ifTrue, sizeOf(select.getFalseValue()));
    return success();
  }
  Value size = findKnownSize(op.getResource(), op);
  if (!size || size == op.getResult())
    return failure();
  rewriter.replaceOp(op, size);
  return success();
}

/// Dialect conversion leaves casts from a resource and its size to a resource.
static LogicalResult dropSizedCast(UnrealizedConversionCastOp op,
                                   PatternRewriter &rewriter) {
  if (op.getNumOperands() != 2 || op.getNumResults() != 1 ||
      !isResource(op.getOperand(0)) || !op.getOperand(1).getType().isIndex() ||
      op.getOperand(0).getType() != op.getResult(0).getType() ||
      op.getOperand(0) == op.getResult(0))
    return failure();
  for (Operation *user : llvm::make_early_inc_range(op->getUsers()))
    if (isa<ResourceSizeOp>(user))
      rewriter.replaceOp(user, op.getOperand(1));
  rewriter.replaceOp(op, op.getOperand(0));
  return success();
}

static Value getStart(TimelineOpInterface op, PatternRewriter &rewriter) {
  if (!op.getAwaited().empty())
    return op.getAwaited()[0].get();
  return TimepointImmediateOp::create(rewriter, op.getLoc(),
                                      rewriter.getType<TimepointType>());
}

static LogicalResult dropUnusedAlloca(ResourceAllocaOp op,
                                      PatternRewriter &rewriter) {
  if (!llvm::all_of(op.getResult().getUsers(),
                    llvm::IsaPred<ResourceDeallocaOp>))
    return failure();
  for (Operation *user : llvm::to_vector(op.getResult().getUsers())) {
    rewriter.setInsertionPoint(user);
    rewriter.replaceOp(user,
                       getStart(cast<TimelineOpInterface>(user), rewriter));
  }
  rewriter.setInsertionPoint(op);
  rewriter.replaceAllUsesWith(op.getResultTimepoint(), getStart(op, rewriter));
  rewriter.eraseOp(op);
  return success();
}

/// Lets a chain of allocations, or of deallocations, all start together.
template <typename OpT>
static LogicalResult unchain(OpT last, PatternRewriter &rewriter) {
  auto isLinked = [](OpT earlier, OpT later) {
    return earlier && later && earlier.getResultTimepoint().hasOneUse() &&
           earlier->getBlock() == later->getBlock() &&
           earlier->isBeforeInBlock(later) &&
           earlier.getAffinityAttr() == later.getAffinityAttr();
  };
  Value done = last.getResultTimepoint();
  if (done.hasOneUse() && isLinked(last, dyn_cast<OpT>(*done.user_begin())))
    return failure();
  SmallVector<OpT> chain = {last};
  while (Value start = chain.back().getAwaitTimepoint()) {
    auto earlier = start.getDefiningOp<OpT>();
    if (!isLinked(earlier, chain.back()))
      break;
    chain.push_back(earlier);
  }
  if (chain.size() == 1)
    return failure();
  SmallVector<Value> start =
      chain.back().getAwaitTimepointMutable().getAsOperandRange();
  SmallVector<Value> timepoints;
  for (OpT op : llvm::reverse(chain)) {
    rewriter.modifyOpInPlace(
        op, [&] { op.getAwaitTimepointMutable().assign(start); });
    timepoints.push_back(op.getResultTimepoint());
  }
  rewriter.setInsertionPointAfter(last);
  Value all = joinTimepoints(rewriter, last.getLoc(), timepoints);
  rewriter.replaceAllUsesExcept(done, all, all.getDefiningOp());
  return success();
}

static LogicalResult foldSmallPack(ResourcePackOp op,
                                   PatternRewriter &rewriter) {
  if (op.getDynamicSliceSizes().size() > 1)
    return failure();
  Value zero = arith::ConstantIndexOp::create(rewriter, op.getLoc(), 0);
  if (op.getDynamicSliceSizes().empty())
    rewriter.replaceOp(op, zero);
  else
    rewriter.replaceOp(op, {op.getDynamicSliceSizes()[0],
                            op.getOffset() ? op.getOffset() : zero});
  return success();
}

static LogicalResult addPackOffsetAfterwards(ResourcePackOp op,
                                             PatternRewriter &rewriter) {
  Value base = op.getOffset();
  if (!base)
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.getOffsetMutable().clear(); });
  rewriter.setInsertionPointAfter(op);
  for (Value offset : op.getPackedOffsets()) {
    auto sum = arith::AddIOp::create(rewriter, op.getLoc(), base, offset);
    rewriter.replaceAllUsesExcept(offset, sum, sum);
  }
  return success();
}

static LogicalResult sortPackSlices(ResourcePackOp op,
                                    PatternRewriter &rewriter) {
  ArrayAttr intervals = op.getLifetimeIntervals();
  auto getInterval = [&](size_t slice) {
    return std::pair(cast<IntegerAttr>(intervals[2 * slice]).getInt(),
                     cast<IntegerAttr>(intervals[2 * slice + 1]).getInt());
  };
  auto order = llvm::to_vector(llvm::seq(op.getDynamicSliceSizes().size()));
  llvm::sort(order, [&](size_t a, size_t b) {
    return std::pair(getInterval(a), a) < std::pair(getInterval(b), b);
  });
  if (llvm::is_sorted(order))
    return failure();
  SmallVector<int64_t> bounds;
  SmallVector<Value> sizes;
  for (size_t slice : order) {
    bounds.append({getInterval(slice).first, getInterval(slice).second});
    sizes.push_back(op.getDynamicSliceSizes()[slice]);
  }
  auto sorted = cast<ResourcePackOp>(rewriter.clone(*op));
  sorted.setLifetimeIntervalsAttr(rewriter.getIndexArrayAttr(bounds));
  sorted.getDynamicSliceSizesMutable().assign(sizes);
  SmallVector<Value> results(op.getNumResults(), sorted.getTotalLength());
  for (auto [slice, offset] : llvm::zip_equal(order, sorted.getPackedOffsets()))
    results[1 + slice] = offset;
  rewriter.replaceOp(op, results);
  return success();
}

static LogicalResult foldSubview(ResourceSubviewOp op,
                                 PatternRewriter &rewriter) {
  if (op.getSource() != op.getResult() &&
      matchPattern(op.getSourceOffset(), m_Zero()) &&
      isSameIndex(op.getSourceSize(), op.getResultSize())) {
    rewriter.replaceOp(op, op.getSource());
    return success();
  }
  return success(bypassSubview(rewriter, op.getSourceMutable(),
                               op.getSourceSizeMutable(),
                               op.getSourceOffsetMutable()));
}

static LogicalResult selectOffsetOfSubviews(arith::SelectOp op,
                                            PatternRewriter &rewriter) {
  auto a = op.getTrueValue().getDefiningOp<ResourceSubviewOp>();
  auto b = op.getFalseValue().getDefiningOp<ResourceSubviewOp>();
  if (!a || !b || a.getSource() != b.getSource() ||
      a.getResultSize() != b.getResultSize())
    return failure();
  Value offset =
      arith::SelectOp::create(rewriter, op.getLoc(), op.getCondition(),
                              a.getSourceOffset(), b.getSourceOffset());
  rewriter.replaceOpWithNewOp<ResourceSubviewOp>(
      op, op.getType(), a.getSource(), a.getSourceSize(), offset,
      a.getResultSize());
  return success();
}

static LogicalResult keepLastTransients(ResourceTransientsOp op,
                                        PatternRewriter &rewriter) {
  auto first = op.getResource().getDefiningOp<ResourceTransientsOp>();
  if (!first || first == op || first.getAwaitTimepoint())
    return failure();
  rewriter.modifyOpInPlace(
      op, [&] { op.getResourceMutable().set(first.getResource()); });
  return success();
}

template <typename OpT>
static LogicalResult foldChannelQuery(OpT op, PatternRewriter &rewriter) {
  auto create = op.getChannel().template getDefiningOp<ChannelCreateOp>();
  Value given = !create                              ? Value()
                : std::is_same_v<OpT, ChannelRankOp> ? create.getRank()
                                                     : create.getCount();
  if (!given || given == op.getResult())
    return failure();
  rewriter.replaceOp(op, given);
  return success();
}

void addResourceFolds(RewritePatternSet &patterns) {
  addFolds(patterns, foldSize, dropSizedCast, dropUnusedAlloca,
           unchain<ResourceAllocaOp>, unchain<ResourceDeallocaOp>,
           foldSmallPack, addPackOffsetAfterwards, sortPackSlices, foldSubview,
           selectOffsetOfSubviews, keepLastTransients,
           foldChannelQuery<ChannelRankOp>, foldChannelQuery<ChannelCountOp>);
}

} // namespace weir::stream
