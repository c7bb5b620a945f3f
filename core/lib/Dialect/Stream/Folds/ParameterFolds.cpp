// Folds subviews into parameter ops.
//
// A subview of the resource that is read into or written from moves the bytes
// in the resource, never those in the parameter. Only a subview of a loaded
// parameter moves the parameter's offset.

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Stream/ParameterOps.h"

namespace weir::stream {

using Operands = MutableArrayRef<OpOperand>;

static LogicalResult bypassRanges(PatternRewriter &rewriter,
                                  OpOperand &resource, OpOperand &size,
                                  Operands offsets, Operands ends = {}) {
  // Offsets and ends are next to each other among the operands.
  assert(ends.empty() || ends.begin() == offsets.end());
  ResourceSubviewOp subview =
      bypassSubview(rewriter, resource, size,
                    Operands(offsets.data(), offsets.size() + ends.size()));
  Value result = resource.getOwner()->getResult(0);
  if (!subview || !isResource(result))
    return success(subview);
  // The tied result is now the whole resource, so its users need the view.
  rewriter.setInsertionPointAfter(resource.getOwner());
  auto view = cast<ResourceSubviewOp>(rewriter.clone(*subview));
  rewriter.replaceAllUsesWith(result, view);
  rewriter.modifyOpInPlace(view, [&] { view.getSourceMutable().set(result); });
  return success();
}

static LogicalResult bypassInRead(AsyncParameterReadOp op,
                                  PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getTargetMutable(),
                      op.getTargetSizeMutable(), op.getTargetOffsetMutable(),
                      op.getTargetEndMutable());
}

static LogicalResult bypassInWrite(AsyncParameterWriteOp op,
                                   PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getSourceMutable(),
                      op.getSourceSizeMutable(), op.getSourceOffsetMutable(),
                      op.getSourceEndMutable());
}

static LogicalResult bypassInGather(AsyncParameterGatherOp op,
                                    PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getTargetMutable(),
                      op.getTargetSizeMutable(), op.getTargetOffsetsMutable(),
                      op.getTargetEndsMutable());
}

static LogicalResult bypassInScatter(AsyncParameterScatterOp op,
                                     PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getSourceMutable(),
                      op.getSourceSizeMutable(), op.getSourceOffsetsMutable(),
                      op.getSourceEndsMutable());
}

static LogicalResult bypassInCmdRead(CmdParameterReadOp op,
                                     PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getTargetMutable(),
                      op.getTargetSizeMutable(), op.getTargetOffsetMutable());
}

static LogicalResult bypassInCmdWrite(CmdParameterWriteOp op,
                                      PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getSourceMutable(),
                      op.getSourceSizeMutable(), op.getSourceOffsetMutable());
}

static LogicalResult bypassInCmdGather(CmdParameterGatherOp op,
                                       PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getTargetMutable(),
                      op.getTargetSizeMutable(), op.getTargetOffsetsMutable());
}

static LogicalResult bypassInCmdScatter(CmdParameterScatterOp op,
                                        PatternRewriter &rewriter) {
  return bypassRanges(rewriter, op.getSourceMutable(),
                      op.getSourceSizeMutable(), op.getSourceOffsetsMutable());
}

/// Moves the effect-free ops that `value` needs to just before `op`.
static bool makeAvailable(Value value, Operation *op, PatternRewriter &rewriter,
                          bool dryRun, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 4;
  if (isAvailableAt(value, op))
    return true;
  Operation *definition = value.getDefiningOp();
  if (!definition || depth == kMaxDepth || definition == op ||
      definition->getBlock() != op->getBlock() ||
      !isa_and_present<arith::ArithDialect>(definition->getDialect()) ||
      !isPure(definition))
    return false;
  for (Value operand : definition->getOperands())
    if (!makeAvailable(operand, op, rewriter, dryRun, depth + 1))
      return false;
  if (!dryRun)
    rewriter.moveOpBefore(definition, op);
  return true;
}

/// Loads only the part of a parameter that the one user of `loaded` takes.
static LogicalResult loadOnlyUsedPart(Value loaded, OpOperand &offset,
                                      OpOperand &size,
                                      PatternRewriter &rewriter) {
  Operation *load = loaded.getDefiningOp();
  if (!loaded.hasOneUse())
    return failure();
  auto await = dyn_cast<TimepointAwaitOp>(*loaded.user_begin());
  unsigned position = loaded.use_begin()->getOperandNumber();
  Value whole = await ? await.getResult(position) : loaded;
  Operation *user = whole.hasOneUse() ? *whole.user_begin() : nullptr;
  // A slice makes new storage each time it runs, and the load only once.
  if (!isa_and_present<ResourceSubviewOp, AsyncSliceOp>(user) ||
      user->getBlock() != load->getBlock() ||
      user->getResult(0).getType() != loaded.getType())
    return failure();
  Value start = user->getOperand(2), length = user->getOperands().back();
  for (bool dryRun : {true, false})
    if (!makeAvailable(start, load, rewriter, dryRun) ||
        !makeAvailable(length, load, rewriter, dryRun))
      return failure();

  rewriter.setInsertionPoint(load);
  Value shift = rewriter.createOrFold<arith::IndexCastOp>(
      load->getLoc(), rewriter.getI64Type(), start);
  rewriter.modifyOpInPlace(load, [&] {
    offset.set(createSum(rewriter, load->getLoc(), offset.get(), shift));
    size.set(length);
  });
  if (await)
    rewriter.modifyOpInPlace(await, [&] {
      await.getResourceOperandSizesMutable()[position].set(length);
    });
  rewriter.replaceOp(user, whole);
  return success();
}

static LogicalResult narrowLoad(AsyncParameterLoadOp op,
                                PatternRewriter &rewriter) {
  return loadOnlyUsedPart(op.getResult(), op.getSourceOffsetMutable(),
                          op.getResultSizeMutable(), rewriter);
}

static LogicalResult narrowCmdLoad(CmdParameterLoadOp op,
                                   PatternRewriter &rewriter) {
  bool changed = false;
  for (auto [result, offset, size] :
       llvm::zip_equal(op.getResults(), op.getSourceOffsetsMutable(),
                       op.getResultSizesMutable()))
    changed |= succeeded(loadOnlyUsedPart(result, offset, size, rewriter));
  return success(changed);
}

void addParameterFolds(RewritePatternSet &patterns) {
  addFolds(patterns, bypassInRead, bypassInWrite, bypassInGather,
           bypassInScatter, bypassInCmdRead, bypassInCmdWrite,
           bypassInCmdGather, bypassInCmdScatter, narrowLoad, narrowCmdLoad);
}

} // namespace weir::stream
