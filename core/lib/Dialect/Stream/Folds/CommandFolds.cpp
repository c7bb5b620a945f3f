// Folds subviews into the commands that access them.

#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/Folds/Folds.h"

namespace weir::stream {

template <typename OpT>
static LogicalResult bypassTarget(OpT op, PatternRewriter &rewriter) {
  return success(bypassSubview(rewriter, op.getTargetMutable(),
                               op.getTargetSizeMutable(),
                               op.getTargetOffsetMutable()));
}

template <typename OpT>
static LogicalResult bypassSource(OpT op, PatternRewriter &rewriter) {
  return success(bypassSubview(rewriter, op.getSourceMutable(),
                               op.getSourceSizeMutable(),
                               op.getSourceOffsetMutable()));
}

template <typename OpT>
static LogicalResult bypassBindings(OpT op, PatternRewriter &rewriter) {
  bool changed = false;
  for (auto [resource, size, offset] :
       llvm::zip_equal(op.getResourcesMutable(), op.getResourceSizesMutable(),
                       op.getResourceOffsetsMutable()))
    changed |=
        static_cast<bool>(bypassSubview(rewriter, resource, size, offset));
  return success(changed);
}

void addCommandFolds(RewritePatternSet &patterns) {
  addFolds(patterns, bypassTarget<CmdFlushOp>, bypassTarget<CmdInvalidateOp>,
           bypassTarget<CmdDiscardOp>, bypassTarget<CmdFillOp>,
           bypassTarget<CmdCopyOp>, bypassSource<CmdCopyOp>,
           bypassTarget<ResourceStoreOp>, bypassSource<ResourceLoadOp>,
           bypassBindings<CmdDispatchOp>, bypassBindings<CmdCollectiveOp>);
}

} // namespace weir::stream
