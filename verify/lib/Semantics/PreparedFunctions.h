// Functions in the form that is run. Shared by all pairs of two modules.

#ifndef WEIR_SEMANTICS_PREPAREDFUNCTIONS_H
#define WEIR_SEMANTICS_PREPAREDFUNCTIONS_H

#include "Support/MLIR.h"

#include "llvm/ADT/TinyPtrVector.h"

namespace weir::prover {

class PreparedFunctions {
public:
  /// The one block of `function`, or of a copy in which scf ops have replaced
  /// its branches. Null if that cannot be done.
  Block *getBlock(FunctionOpInterface function);

  /// The function with a body that `call`, an op of `caller`, calls. Or null.
  FunctionOpInterface findCallee(Operation *call, Operation *caller);

  /// Whether the results of `op`, which is in such a block, are never used.
  bool isUnused(Operation *op) const { return unused.contains(op); }

  /// The values of storage that are not needed once `op` has run.
  ArrayRef<Value> getDying(Operation *op) const {
    auto entry = dying.find(op);
    return entry == dying.end() ? ArrayRef<Value>() : entry->second;
  }

  SymbolTableCollection symbols;

private:
  DenseMap<Operation *, Block *> blocks;
  std::vector<OwningOpRef<Operation *>> copies;
  DenseSet<Operation *> unused;
  DenseMap<Operation *, llvm::TinyPtrVector<Value>> dying;
};

} // namespace weir::prover

#endif // WEIR_SEMANTICS_PREPAREDFUNCTIONS_H
