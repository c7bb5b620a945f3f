#include "Semantics/Table.h"
#include "Functions/TensorOps.h"

namespace weir::prover {

const Table &Table::get() {
  static const Table table = [] {
    Table made;
    for (auto addFamily :
         {addAffineOps, addAsyncOps, addCommandOps, addControlOps, addHostOps,
          addParameterOps, addResourceOps, addScalarOps, addTensorOps,
          addTimepointOps})
      addFamily(made);
    return made;
  }();
  return table;
}

const Table::Row *Table::find(Operation *op) const {
  if (auto own = rows.find(op->getName().getTypeID());
      op->isRegistered() && own != rows.end())
    return &own->second;
  if (classifyTensorOp(op) == TensorOp::Pure)
    return &pureRow;
  // These families reach storage or time in ways that unseen code does not.
  StringRef name = op->getName().getStringRef();
  if (op->getNumRegions() || op == &op->getBlock()->back() ||
      llvm::any_of(std::array{"stream.", "memref.", "hal.fence."},
                   [&](StringRef family) { return name.starts_with(family); }))
    return nullptr;
  return isMemoryEffectFree(op) ? &pureRow : &unseenRow;
}

} // namespace weir::prover
