// Utilities for scf ops. Each is right for any width and sign, with no
// arithmetic that wraps. One that gives an error has changed nothing.

#ifndef WEIR_TRANSFORMS_LOOPS_H
#define WEIR_TRANSFORMS_LOOPS_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/Error.h"

namespace weir {

/// The number of trips, to be read as unsigned, if the bounds show it.
std::optional<llvm::APInt> getTripCount(mlir::scf::ForOp loop);

/// Splits `loop` into [lower, point) and [point, upper), and gives the first.
/// `loop` becomes the second. `point` must be one of its trips: where constants
/// do not show that, it is the caller's promise.
llvm::Expected<mlir::scf::ForOp> splitLoop(mlir::RewriterBase &rewriter,
                                           mlir::scf::ForOp loop,
                                           mlir::OpFoldResult point);

/// Moves the branches of `branch` into functions of the given, unused names.
mlir::LogicalResult outlineBranches(mlir::RewriterBase &rewriter,
                                    mlir::scf::IfOp branch,
                                    llvm::StringRef thenName,
                                    llvm::StringRef elseName);

struct StagedOp {
  mlir::Operation *op;
  unsigned stage;
};

enum class PipelinePart : uint8_t { Prologue, Kernel, Epilogue };

struct PipelineOptions {
  /// If false, the kernel makes all the trips, and its early stages are
  /// predicated.
  bool peelsEpilogue = true;
  /// Gets each copy of an op, with its trip in the prologue or its step in the
  /// epilogue.
  std::function<void(mlir::Operation *, PipelinePart, unsigned)> annotate;
};

/// Overlaps the trips of `loop`: step t runs stage s of trip t - s. `schedule`
/// has each op of the body once, in the order within a step. It is refused if
/// it uses a value too early or reorders effects that may conflict.
llvm::Error pipelineLoop(mlir::RewriterBase &rewriter, mlir::scf::ForOp loop,
                         llvm::ArrayRef<StagedOp> schedule,
                         const PipelineOptions &options = {});

} // namespace weir

#endif // WEIR_TRANSFORMS_LOOPS_H
