#include "Scheduling/WaveBudget.h"
#include "Memory/Transients.h"

namespace weir {

WaveBudget::WaveBudget(stream::AsyncExecuteOp execute, SizeEstimates &sizes,
                       uint64_t slack) {
  Block &body = execute.getBodyRegion().front();
  auto addStorage = [&](Value value, Value size, Operation *maker) {
    indices[value] = storage.size();
    storage.push_back({sizes.get(size), maker});
  };
  // A capture that others use too is live throughout, whatever the waves.
  for (auto [inner, outer, size] :
       llvm::zip(body.getArguments(), execute.getResourceOperands(),
                 execute.getResourceOperandSizes()))
    if (memory::isTransient(outer) && outer.hasOneUse())
      addStorage(inner, size, nullptr);
  for (Operation &op : body)
    for (Value result : op.getResults()) {
      OpOperand *tied = getTiedOperand(result);
      if (memory::isNewTransient(result))
        addStorage(result, getStatedSize(&op, result), &op);
      else if (tied && indices.contains(tied->get()))
        indices.try_emplace(result, unsigned{indices.at(tied->get())});
    }

  restart(body);
  for (Operation &op : llvm::reverse(body.without_terminator())) {
    startWave();
    add(&op);
    limit = std::max(limit, live);
  }
  limit = llvm::SaturatingAdd(limit, slack);
  restart(body);
}

void WaveBudget::restart(Block &body) {
  isSeen = llvm::BitVector(storage.size());
  live = made = 0;
  add(body.getTerminator());
}

SmallVector<unsigned> WaveBudget::findNew(Operation *op) const {
  llvm::SmallSetVector<unsigned, 4> found;
  for (ValueRange values :
       {ValueRange(op->getOperands()), ValueRange(op->getResults())})
    for (Value value : values)
      if (auto entry = indices.find(value);
          entry != indices.end() && !isSeen[entry->second])
        found.insert(entry->second);
  return found.takeVector();
}

bool WaveBudget::admits(Operation *op) const {
  uint64_t bytes = live;
  for (unsigned index : findNew(op))
    bytes += storage[index].bytes;
  return bytes <= limit;
}

void WaveBudget::startWave() { live -= std::exchange(made, 0); }

void WaveBudget::add(Operation *op) {
  for (unsigned index : findNew(op)) {
    isSeen.set(index);
    live += storage[index].bytes;
  }
  for (Value result : op->getResults())
    if (auto entry = indices.find(result);
        entry != indices.end() && storage[entry->second].maker == op)
      made += storage[entry->second].bytes;
}

} // namespace weir
