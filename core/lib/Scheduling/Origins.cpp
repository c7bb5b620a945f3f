#include "Scheduling/Origins.h"

namespace weir {

std::vector<Origins> findOrigins(unsigned count, ArrayRef<Flow> flows,
                                 const llvm::IntEqClasses &groups,
                                 const llvm::BitVector &wanted) {
  // The flows from each element form a list.
  constexpr unsigned kEnd = ~0U;
  std::vector<unsigned> firstFlow(count, kEnd), nextFlow(flows.size());
  llvm::BitVector isTarget(count);
  for (auto [index, flow] : llvm::enumerate(flows))
    if (wanted[groups[flow.from]]) {
      nextFlow[index] = std::exchange(firstFlow[flow.from], index);
      isTarget.set(flow.to);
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
      for (unsigned at = firstFlow[element]; at != kEnd; at = nextFlow[at])
        pending.push_back(flows[at].to);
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
