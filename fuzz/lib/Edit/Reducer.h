// Makes a program smaller for as long as it shows a fault.

#ifndef WEIR_FUZZ_REDUCER_H
#define WEIR_FUZZ_REDUCER_H

#include "Support/MLIR.h"

namespace weir::fuzz {

struct Reduction {
  /// Gets only valid programs.
  function_ref<llvm::Expected<bool>(ModuleOp, StringRef text)> showsFault;
  /// Gets each program that is the best so far.
  function_ref<llvm::Error(StringRef text)> keep;
  double seconds;
};

/// A change that is tried on each op. It gives false where it does not apply.
struct Edit {
  static constexpr unsigned kEachOperand = 0;

  bool (*apply)(Operation *op, unsigned variant);
  unsigned variants = 1;
};

/// What is tried, in this order, for as long as anything helps.
struct Recipe {
  std::vector<Edit> first;
  /// Ops are removed by halves, quarters and so on, down to this many.
  size_t smallestChunk = 1;
  std::vector<Edit> edits;
  /// Runs after each edit.
  void (*tidy)(ModuleOp);
};

Recipe getStreamRecipe();

/// Gives false if the time ran out first.
llvm::Expected<bool> reduce(ModuleOp program, const Reduction &reduction,
                            const Recipe &recipe = getStreamRecipe());

} // namespace weir::fuzz

#endif // WEIR_FUZZ_REDUCER_H
