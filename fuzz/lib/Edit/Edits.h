// Changes that make a program simpler. They keep the types, sizes and ties of
// resources, but only the verifier can tell whether a result is valid.

#ifndef WEIR_FUZZ_EDITS_H
#define WEIR_FUZZ_EDITS_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// The ops in `module`, outer and earlier ones first.
SmallVector<Operation *> listOps(ModuleOp module);

/// The ops that count for the size of a program: those in functions, but for
/// constants, terminators and the bodies of linalg ops.
bool isCounted(Operation *op);

/// Whether two resources have one type, and are stated to have one size.
bool isInterchangeable(Value a, Value b);

/// A new argument of the function around `op`. Null if it has callers.
Value addArgument(Operation *op, Type type);
/// Has the function return `value` too, if it can.
void addResult(Value value);

/// What takes the place of the results of a removed op.
enum class Substitute : uint8_t { Operand, Argument };

/// Each of these gives false, with no change, where it does not apply.
bool removeOp(Operation *op, Substitute substitute);
/// Puts the body of a region in the place of its op, or takes one branch.
bool takeBranch(Operation *op, unsigned index);
/// Of a dispatch, a join or a return.
bool dropOperand(Operation *op, unsigned index);
bool dropUnusedArguments(Operation *op);
/// Of `op` and all that is in it.
bool dropAffinities(Operation *op);

/// Removes the constants and blocks that edits leave over, and closes the gaps
/// in pipelining orders.
void tidy(ModuleOp module);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_EDITS_H
