// Computes the true results of a program, one op after another. It shares only
// the IR with the checker and the simulator, and it does run kernels.

#ifndef WEIR_FUZZ_EVALUATE_H
#define WEIR_FUZZ_EVALUATE_H

#include "Reference/Tensor.h"

namespace weir::fuzz {

struct Evaluation {
  enum Outcome : uint8_t {
    Done,
    /// It leaves a tensor, reads freed or unwritten memory, or does not end.
    Undefined,
    /// It has an op that the evaluator lacks.
    Unsupported
  } outcome = Done;
  /// Why it is not done.
  std::string problem;
  /// Those of each call.
  std::vector<Tensors> results;
};

/// The first public function with a body. Null if there is none.
FunctionOpInterface findEntry(ModuleOp module);

/// Loads `module`, and calls its entry with each of `inputs` in turn. It may be
/// source, or what IREE's `flow` or `stream` phase makes of that. Device work
/// is done as soon as it is submitted, so a race does not show.
Evaluation evaluate(ModuleOp module, ArrayRef<Tensors> inputs);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_EVALUATE_H
