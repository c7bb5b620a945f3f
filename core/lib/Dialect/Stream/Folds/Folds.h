// What the canonicalization patterns share.
//
// Async ops write in place, so most of these patterns hold only while some
// storage is left alone. The questions below answer that conservatively, from
// the ops nearby.

#ifndef WEIR_DIALECT_STREAM_FOLDS_FOLDS_H
#define WEIR_DIALECT_STREAM_FOLDS_FOLDS_H

#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TimepointOps.h"

namespace weir::stream {

void addAsyncFolds(RewritePatternSet &patterns);
void addCommandFolds(RewritePatternSet &patterns);
void addParameterFolds(RewritePatternSet &patterns);
void addRegionFolds(RewritePatternSet &patterns);
void addResourceFolds(RewritePatternSet &patterns);
void addTensorFolds(RewritePatternSet &patterns);
void addTimepointFolds(RewritePatternSet &patterns);

template <typename... Functions>
void addFolds(RewritePatternSet &patterns, Functions... functions) {
  (patterns.add(functions), ...);
}

/// Whether `use` reads its resource while its op runs, and does nothing else.
bool isPlainRead(OpOperand &use);

/// Whether `value` is new storage that every user only reads.
bool isFreshAndReadOnly(Value value);

/// Whether `value` is new storage, from the block of `user`, that only `user`
/// sees.
bool isPrivateTo(Value value, Operation *user);

/// Whether `last` follows `first` closely in one block, with no write between.
bool hasNoWriteBetween(Operation *first, Operation *last);

/// Whether the users of `copy` could read its source instead: neither is
/// written until the last of them has run, and the caller gets no global's
/// storage that way.
bool canForwardCopy(Value copy);

/// Whether `await` holds back all that follows it, and not only its users.
inline bool isBlocking(TimepointAwaitOp await) {
  return await.getSync() || await.getResults().empty();
}

/// Whether `value` is defined before `op`, wherever `op` runs.
bool isAvailableAt(Value value, Operation *op);

/// Whether two index values are plainly equal.
bool isSameIndex(Value a, Value b);

Value createSum(PatternRewriter &rewriter, Location location, Value a, Value b);

/// Replaces a constant byte pattern with the shortest one that repeats to it.
LogicalResult narrowPattern(OpOperand &pattern, PatternRewriter &rewriter);

template <typename OpT>
LogicalResult narrowPatternOf(OpT op, PatternRewriter &rewriter) {
  return narrowPattern(op.getValueMutable(), rewriter);
}

/// Moves `op` down to just before its first user. It passes only ops that
/// `canPass` accepts, and never enters a region or a loop.
LogicalResult sinkToUsers(Operation *op, PatternRewriter &rewriter,
                          function_ref<bool(Operation *)> canPass);

/// Makes an op access the source of the subview in `resource` instead, and
/// shifts `offsets` to match. Returns that subview, or null if there is none.
ResourceSubviewOp bypassSubview(PatternRewriter &rewriter, OpOperand &resource,
                                OpOperand &size,
                                MutableArrayRef<OpOperand> offsets);

} // namespace weir::stream

#endif // WEIR_DIALECT_STREAM_FOLDS_FOLDS_H
