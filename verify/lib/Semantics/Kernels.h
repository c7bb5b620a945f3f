// What the three levels have in common: a kernel is a function of its bindings,
// and a collective one of its source and of all collectives before it.

#ifndef WEIR_SEMANTICS_KERNELS_H
#define WEIR_SEMANTICS_KERNELS_H

#include "Semantics/Step.h"

namespace weir::prover {

/// Gathers the arguments of a dispatch or a call, and then runs it.
class KernelCall {
public:
  explicit KernelCall(Step &step) : step(step) {}

  void addWorkload(Operands workload);
  void addScalar(OpOperand &operand);
  /// Adds the scalars of `operands`, and numbers the others for `onResource`.
  void addOperands(Operands operands,
                   function_ref<void(OpOperand &, unsigned)> onResource);
  void addBinding(Binding binding) { bindings.push_back(std::move(binding)); }
  /// A resource operand, which is written if a result of `op` is tied to it.
  void addResource(OpOperand &resource, OpOperand &size, Range range,
                   bool isValue = false);
  /// Adds the results that are not tied, and runs the kernel. `sizes` has an
  /// entry for each result that is a resource.
  void run(Operation *op, StringRef kind, Operands sizes = {});

private:
  Step &step;
  SmallVector<Term> scalars;
  SmallVector<Binding, 4> bindings;
  /// By result: the size of the operand that it is tied to.
  llvm::SmallDenseMap<unsigned, Term> tiedSizes;
};

void runCollective(Step &step, Term channel, Term count, Operands parameter,
                   const Place *source, const Place *target);

Term getChannelRank(Terms &terms, Term channel);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_KERNELS_H
