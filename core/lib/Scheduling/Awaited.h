// What the flow of values shows to be waited for already.

#ifndef WEIR_SCHEDULING_AWAITED_H
#define WEIR_SCHEDULING_AWAITED_H

#include "Support/MLIR.h"

namespace weir {

/// Whether `value` comes out of an await on `timepoint`, on every path from a
/// value that `isAtStake`.
bool isAwaitedOn(Value value, Value timepoint,
                 function_ref<bool(Value)> isAtStake);

/// Timepoints that are reached before `op`, since its scalar operands are
/// loaded from their work.
SetVector<Value> getTimepointsBehindScalars(Operation *op);

/// Whether `op` is or holds an await that may stand for work other than the
/// caller's and that of the await's own block.
bool awaitsUnknownWork(Operation *op);

} // namespace weir

#endif // WEIR_SCHEDULING_AWAITED_H
