// Folds of execute regions and waves.

#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/Folds/Folds.h"

namespace weir::stream {

/// Lets a region wait for what the host awaited on its behalf. The new wait
/// joins the one that it has.
template <typename OpT>
static LogicalResult takeOverAwaits(OpT op, PatternRewriter &rewriter) {
  SmallVector<Value> timepoints;
  SmallVector<std::pair<OpOperand *, Value>> bypasses;
  for (OpOperand &capture : op.getResourceOperandsMutable()) {
    auto await = capture.get().template getDefiningOp<TimepointAwaitOp>();
    // In another block the region may never run, and then nothing would wait.
    if (!await || await.getSync() || await->getBlock() != op->getBlock())
      continue;
    Value raw = getTiedOperand(capture.get())->get();
    if (raw == capture.get())
      continue;
    timepoints.push_back(await.getAwaitTimepoint());
    bypasses.emplace_back(&capture, raw);
  }
  if (bypasses.empty())
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    for (auto [capture, raw] : bypasses)
      capture->set(raw);
    addAwaits(rewriter, op, timepoints);
  });
  return success();
}

template <typename OpT>
static LogicalResult captureSubviewSource(OpT op, PatternRewriter &rewriter) {
  for (auto [index, capture] :
       llvm::enumerate(op.getResourceOperandsMutable())) {
    auto subview = capture.get().template getDefiningOp<ResourceSubviewOp>();
    auto isTiedHere = [&](Value result) {
      return getTiedOperand(result) == &capture;
    };
    // A tie says where the result starts.
    if (!subview || subview.getSource() == subview.getResult() ||
        (llvm::any_of(op->getResults(), isTiedHere) &&
         !matchPattern(subview.getSourceOffset(), m_Zero())))
      continue;
    BlockArgument argument = op.getBody()->getArgument(index);
    rewriter.setInsertionPointToStart(op.getBody());
    auto inner = cast<ResourceSubviewOp>(rewriter.clone(*subview));
    rewriter.replaceAllUsesWith(argument, inner);
    rewriter.modifyOpInPlace(op, [&] {
      inner.getSourceMutable().set(argument);
      capture.set(subview.getSource());
      op.getResourceOperandSizesMutable()[index].set(subview.getSourceSize());
    });
    return success();
  }
  return failure();
}

static LogicalResult dropRepeatedCaptures(CmdExecuteOp op,
                                          PatternRewriter &rewriter) {
  DenseMap<std::pair<Value, Value>, BlockArgument> seen;
  for (BlockArgument argument : op.getBody()->getArguments()) {
    unsigned index = argument.getArgNumber();
    auto [first, isNew] = seen.try_emplace(
        {op.getResourceOperands()[index], op.getResourceOperandSizes()[index]},
        argument);
    if (isNew)
      continue;
    rewriter.replaceAllUsesWith(argument, first->second);
    rewriter.modifyOpInPlace(op, [&] {
      op.getBody()->eraseArgument(index);
      op.getResourceOperandsMutable().erase(index);
      op.getResourceOperandSizesMutable().erase(index);
    });
    return success();
  }
  return failure();
}

/// An empty region is done as soon as it may start, and no sooner.
template <typename OpT>
static LogicalResult dropEmptyRegion(OpT op, PatternRewriter &rewriter) {
  Block &body = *op.getBody();
  if (!llvm::hasSingleElement(body))
    return failure();
  SmallVector<Value> replacements;
  for (auto [result, yielded] :
       llvm::zip(op->getResults().drop_back(), body.back().getOperands())) {
    auto argument = dyn_cast<BlockArgument>(yielded);
    if (!argument || argument.getOwner() != &body)
      return failure();
    OpOperand *tied = getTiedOperand(result);
    if (tied && tied->getOperandNumber() != argument.getArgNumber())
      return failure();
    replacements.push_back(op.getResourceOperands()[argument.getArgNumber()]);
  }
  Value start = op.getAwaitTimepoint();
  replacements.push_back(
      start ? start
            : TimepointImmediateOp::create(rewriter, op.getLoc(),
                                           op.getResultTimepoint().getType()));
  rewriter.replaceOp(op, replacements);
  return success();
}

static LogicalResult dropUnusedDiscards(CmdExecuteOp op,
                                        PatternRewriter &rewriter) {
  if (!op->use_empty() ||
      !llvm::all_of(*op.getBody(), llvm::IsaPred<CmdDiscardOp, YieldOp>))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

template <typename OpT>
static SmallVector<int64_t> getTies(OpT op) {
  return llvm::map_to_vector(
      llvm::seq<unsigned>(op.getResults().size()), [&](unsigned index) {
        return getListedTie(op.getTiedOperandsAttr(), index);
      });
}

template <typename OpT>
static LogicalResult tieResults(OpT op, PatternRewriter &rewriter) {
  SmallVector<int64_t> ties = getTies(op);
  bool changed = false;
  for (auto [tie, yielded] :
       llvm::zip(ties, op.getBody()->back().getOperands())) {
    // A tied result cannot have an offset.
    Value source = yielded;
    while (getTiedOperand(source) &&
           !source.getDefiningOp<ResourceSubviewOp>() &&
           source.getParentBlock() == op.getBody())
      source = getTiedOperand(source)->get();
    auto base = dyn_cast<BlockArgument>(source);
    if (tie != kUntied || !base || base.getOwner() != op.getBody())
      continue;
    tie = base.getArgNumber();
    changed = true;
  }
  if (changed)
    rewriter.modifyOpInPlace(
        op, [&] { op.setTiedOperandsAttr(rewriter.getIndexArrayAttr(ties)); });
  return success(changed);
}

/// Drops results that repeat an earlier one, and untied ones that are unused.
template <typename OpT>
static LogicalResult dropNeedlessResults(OpT op, PatternRewriter &rewriter) {
  auto yield = cast<YieldOp>(op.getBody()->back());
  SmallVector<int64_t> ties = getTies(op), keptTies;
  SmallVector<Value> keptValues, keptYieldSizes, keptSizes;
  DenseMap<std::pair<Value, int64_t>, Value> seen;
  llvm::BitVector dropped(op->getNumResults());
  for (auto [index, result, yielded] :
       llvm::enumerate(op.getResults(), yield.getResourceOperands())) {
    if (Value first = seen.lookup({yielded, ties[index]}))
      rewriter.replaceAllUsesWith(result, first);
    if (result.use_empty() &&
        (ties[index] == kUntied || seen.contains({yielded, ties[index]}))) {
      dropped.set(index);
      continue;
    }
    seen[{yielded, ties[index]}] = result;
    keptTies.push_back(ties[index]);
    keptValues.push_back(yielded);
    keptYieldSizes.push_back(yield.getResourceOperandSizes()[index]);
    keptSizes.push_back(op.getResultSizes()[index]);
  }
  if (dropped.none())
    return failure();
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<YieldOp>(yield, keptValues, keptYieldSizes);
  rewriter.modifyOpInPlace(op, [&] {
    op.getResultSizesMutable().assign(keptSizes);
    op.setTiedOperandsAttr(
        keptTies.empty() ? nullptr : rewriter.getIndexArrayAttr(keptTies));
  });
  rewriter.eraseOpResults(op, dropped);
  return success();
}

void addRegionFolds(RewritePatternSet &patterns) {
  addFolds(patterns, takeOverAwaits<AsyncExecuteOp>,
           takeOverAwaits<CmdExecuteOp>, captureSubviewSource<AsyncExecuteOp>,
           captureSubviewSource<CmdExecuteOp>, dropRepeatedCaptures,
           dropEmptyRegion<AsyncExecuteOp>, dropEmptyRegion<CmdExecuteOp>,
           dropUnusedDiscards, tieResults<AsyncExecuteOp>,
           tieResults<AsyncConcurrentOp>, dropNeedlessResults<AsyncExecuteOp>,
           dropNeedlessResults<AsyncConcurrentOp>);
}

} // namespace weir::stream
