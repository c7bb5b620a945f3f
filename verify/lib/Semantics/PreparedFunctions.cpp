#include "Semantics/PreparedFunctions.h"
#include "Semantics/Restructure.h"
#include "Semantics/Step.h"
#include "Semantics/Unused.h"
#include "Support/Callee.h"

namespace weir::prover {

/// The last op of its own block that needs `value`.
static Operation *findLastUser(Value value) {
  Block *block = value.getParentBlock();
  Operation *last = value.getDefiningOp();
  last = last ? last : &block->front();
  for (Operation *user : value.getUsers())
    if (Operation *at = block->findAncestorOpInBlock(*user);
        at && last->isBeforeInBlock(at))
      last = at;
  return last;
}

Block *PreparedFunctions::getBlock(FunctionOpInterface function) {
  auto [entry, isNew] = blocks.try_emplace(function, nullptr);
  if (!isNew)
    return entry->second;
  if (hasBranches(function)) {
    function =
        cast<FunctionOpInterface>(*copies.emplace_back(function->clone()));
    if (failed(restructure(function)))
      return nullptr;
  }
  findUnusedOps(function.front(), unused);
  function->walk([&](Block *block) {
    auto note = [&](ValueRange values) {
      for (Value value : values)
        if (!block->empty() && classify(value).isStorage())
          dying[findLastUser(value)].push_back(value);
    };
    note(block->getArguments());
    for (Operation &op : *block)
      note(op.getResults());
  });
  return entry->second = &function.front();
}

FunctionOpInterface PreparedFunctions::findCallee(Operation *op,
                                                  Operation *caller) {
  return findDefinedCallee(op, caller, symbols);
}

} // namespace weir::prover
