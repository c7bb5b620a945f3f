#include "Support/NearbySymbols.h"

namespace weir {

NearbySymbols::NearbySymbols(Operation *function)
    : module(function->getParentOp()) {
  if (Block *block = function->getBlock())
    unread = {{block->begin(), function->getIterator()},
              {function->getIterator(), block->end()}};
}

void NearbySymbols::read(Operation &op) {
  if (Attribute name = op.getAttr(SymbolTable::getSymbolAttrName()))
    symbols.try_emplace(name, &op);
}

Operation *NearbySymbols::lookup(Operation *user, SymbolRefAttr name) {
  if (!isa<FlatSymbolRefAttr>(name) ||
      SymbolTable::getNearestSymbolTable(user) != module)
    return SymbolTable::lookupNearestSymbolFrom(user, name);
  auto isOpen = [](const Span &span) { return span.begin != span.end; };
  while (!symbols.contains(name.getRootReference()) &&
         llvm::any_of(unread, isOpen))
    for (Span &span : unread) {
      if (isOpen(span))
        read(*span.begin++);
      if (isOpen(span))
        read(*--span.end);
    }
  return symbols.lookup(name.getRootReference());
}

void SharedSymbols::startOn(Operation *root) {
  if (root != expected)
    tables.clear();
  // Threads take turns, so none of them could tell where a run ends.
  bool goesOn = isa<FunctionOpInterface>(root) && root->getBlock() &&
                !root->getContext()->isMultithreadingEnabled();
  expected = goesOn ? root->getNextNode() : nullptr;
  while (expected && expected->getName() != root->getName())
    expected = expected->getNextNode();
}

NearbySymbols &SharedSymbols::get(Operation *function) {
  return tables.try_emplace(function->getParentOp(), function).first->second;
}

} // namespace weir
