#include "Scheduling/Origins.h"

namespace weir {

std::vector<Origins> findOrigins(unsigned count, ArrayRef<Flow> flows,
                                 const llvm::IntEqClasses &groups,
                                 const llvm::BitVector &wanted) {
  DenseMap<unsigned, SmallVector<unsigned, 2>> targets;
  llvm::BitVector isTarget(count);
  for (auto [from, to] : flows)
    if (wanted[groups[from]]) {
      targets[from].push_back(to);
      isTarget.set(to);
    }

  std::vector<Origins> origins(count), next(groups.getNumClasses(), 1);
  SmallVector<unsigned> pending;
  auto startAt = [&](unsigned origin) {
    Origins &bit = next[groups[origin]];
    for (pending = {origin}; !pending.empty();) {
      unsigned element = pending.pop_back_val();
      if (origins[element] & bit)
        continue;
      origins[element] |= bit;
      if (auto entry = targets.find(element); entry != targets.end())
        llvm::append_range(pending, entry->second);
    }
    if (wanted[groups[origin]])
      bit = llvm::rotl(bit, 1);
  };
  for (unsigned element = 0; element < count; ++element)
    if (!isTarget[element])
      startAt(element);
  // What is left lies on a circle of flows, such as those through a global.
  for (unsigned element = 0; element < count; ++element)
    if (!origins[element])
      startAt(element);
  return origins;
}

} // namespace weir
