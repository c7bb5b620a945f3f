// A kernel stays opaque, but the way that it is called does not. Its *prologue*
// turns arguments into scalars and spans of bytes, and its *body* is the rest.
// Passes that fuse bindings or pack operands change only the prologue, so two
// kernels with one body compute the same from the same scalars and spans.

#ifndef WEIR_CONVENTIONS_KERNELFORM_H
#define WEIR_CONVENTIONS_KERNELFORM_H

#include "Dialect/Stream/ExecutableOps.h"

namespace weir {

/// A dense tensor in a binding. The body touches no other bytes.
struct KernelSpan {
  BlockArgument binding;
  /// Null for zero.
  Value offset;
  RankedTensorType type;
  SmallVector<Value, 2> dims;
  bool reads, writes;
  /// Whether one store plainly replaces all of it.
  bool isOverwritten = false;
};

/// The code of a kernel, or of its workgroup count.
struct SplitBlock {
  /// Null for an export without a workgroup count.
  Block *block = nullptr;
  /// The ops that compute scalars from scalars, in order.
  SmallVector<Operation *> prologue;
  /// One for each use by the body, so that it does not matter which are shared
  /// or constant.
  SmallVector<Value> scalars;
  /// In the order of their first uses.
  SmallVector<KernelSpan> spans;
  /// The ops of the body that are not dead, but for the terminator.
  SmallVector<Operation *> work;
};

struct KernelForm {
  FunctionOpInterface function;
  SplitBlock code, count;
  /// Equal for two kernels if their bodies are.
  Attribute body;

  /// Equal for two kernels if their prologues compute and promise the same.
  Attribute outlinePrologue() const;
  /// The scalar to which the body sets each element of its one span, if that
  /// is all that it does.
  Value getFillValue() const;
};

/// Nothing if the kernel has no code, or uses a binding in another way.
std::optional<KernelForm> splitKernel(stream::ExecutableExportOp entry);

/// Whether `op` says that its operand is a part of the workload.
bool isWorkloadOrdinal(Operation *op);

} // namespace weir

#endif // WEIR_CONVENTIONS_KERNELFORM_H
