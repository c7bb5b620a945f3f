#include "Scheduling/FragileCopies.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"

namespace weir {

using namespace stream;

/// The operand of which `op` makes a whole copy. Null if there is none.
static OpOperand *getWholeSource(Operation *op) {
  if (auto slice = dyn_cast<AsyncSliceOp>(op);
      slice && isSameIndex(slice.getSourceSize(), slice.getResultSize()))
    return &slice.getSourceMutable();
  if (auto update = dyn_cast<AsyncUpdateOp>(op);
      update && isSameIndex(update.getUpdateSize(), update.getTargetSize()))
    return &update.getUpdateMutable();
  if (auto copy = dyn_cast<AsyncCopyOp>(op);
      copy && isSameIndex(copy.getLength(), copy.getSourceSize()) &&
      isSameIndex(copy.getLength(), copy.getTargetSize()))
    return &copy.getSourceMutable();
  return nullptr;
}

SetVector<OpOperand *> findFragileSources(ArrayRef<Operation *> work,
                                          const StorageAnalysis &storage) {
  SetVector<OpOperand *> sources;
  // A chain of transfers is folded into one, and a round trip into none.
  ValueMap<OpOperand *, 16> chainStarts;
  for (Operation *op : work) {
    OpOperand *source = getWholeSource(op);
    if (auto transfer = dyn_cast<AsyncTransferOp>(op);
        transfer && !transfer.isLocalCopy()) {
      source = chainStarts.lookup(transfer.getSource());
      chainStarts[transfer] = source ? source : &transfer.getSourceMutable();
    }
    if (source && !cast<ResourceType>(source->get().getType()).isStaging() &&
        (storage.isWritten(source->get()) ||
         storage.isWritten(op->getResult(0))))
      sources.insert(source);
  }
  return sources;
}

void protectCopy(OpOperand &source) {
  Operation *op = source.getOwner();
  IRRewriter rewriter(op);
  Value size = getStatedSize(op, source.get());
  bool isSlice = isa<AsyncSliceOp>(op);
  Value clone = AsyncCloneOp::create(rewriter, op->getLoc(),
                                     isSlice ? op->getResult(0).getType()
                                             : source.get().getType(),
                                     source.get(), size, size, nullptr);
  if (isSlice)
    rewriter.replaceOp(op, clone);
  else
    source.set(clone);
}

} // namespace weir
