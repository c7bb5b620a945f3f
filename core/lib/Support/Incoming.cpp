#include "Support/Incoming.h"

#include "mlir/Analysis/SliceWalk.h"

namespace weir {

std::optional<SmallVector<Value>> getIncomingValues(Value value) {
  // MLIR's utility counts an induction variable among the carried values, and
  // so gives those of the next argument, or reads past the last.
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto loop = dyn_cast<scf::ForOp>(owner)) {
      if (argument == loop.getInductionVar())
        return std::nullopt;
      return {{loop.getTiedLoopInit(argument)->get(),
               loop.getTiedLoopYieldedValue(argument)->get()}};
    }
    if (argument.getOwner()->isEntryBlock() && !isa<scf::WhileOp>(owner))
      return std::nullopt;
  }
  std::optional<SmallVector<Value>> values = getControlFlowPredecessors(value);
  return values && !values->empty() ? values : std::nullopt;
}

} // namespace weir
