// The interfaces that the stream, util and hal dialects share.

#ifndef WEIR_DIALECT_INTERFACES_H
#define WEIR_DIALECT_INTERFACES_H

#include "Support/MLIR.h"

#include "Dialect/Common/Interfaces.op.h.inc"
#include "Dialect/Common/Interfaces.type.h.inc"

namespace weir {

using EffectList = SmallVectorImpl<MemoryEffects::EffectInstance>;

/// The entry of a `tied_operands` attribute for a result with no tie.
constexpr int64_t kUntied = -1;

/// The operand position that `ties` gives for `result`, or kUntied.
int64_t getListedTie(ArrayAttr ties, unsigned result);
OpOperand *findListedTie(ArrayAttr ties, OperandRange operands,
                         unsigned result);
LogicalResult verifyListedTies(Operation *op, ArrayAttr ties,
                               size_t operandCount, size_t resultCount);

/// The operand whose storage `value` is, or null.
OpOperand *getTiedOperand(Value value);

/// Follows ties back from `value` as far as they go.
Value getTiedBase(Value value);

/// The size that `op` states for its operand or result `resource`, or null.
Value getStatedSize(Operation *op, Value resource);

} // namespace weir

#endif // WEIR_DIALECT_INTERFACES_H
