#include "Simulator/Kernels.h"

namespace weir::sim {

/// Masks count the bytes of all bindings, laid end to end.
static Mask findUnwritten(ArrayRef<Span> bindings) {
  Mask mask;
  uint64_t start = 0;
  for (Span binding : bindings) {
    for (Range range :
         binding.storage ? binding.getUnwritten() : Mask{{0, binding.length}})
      append(mask, {start + range.begin, start + range.end});
    start += binding.length;
  }
  return mask;
}

static Hash hashCall(Hash hash, ArrayRef<Span> bindings, const Mask &mask) {
  for (Range range : mask)
    hash = mix(hash, range.begin, range.end);
  uint64_t start = 0;
  for (Span binding : bindings) {
    hash = mix(hash, binding.hashOutside(mask, start));
    start += binding.length;
  }
  return hash;
}

Hash KernelTable::identify(Hash signature, ArrayRef<Span> bindings,
                           bool isReference) {
  Mask own = findUnwritten(bindings);
  SmallVector<Entry, 1> &entries = masks[signature];
  std::optional<Hash> ownHash;
  for (const Entry &entry : entries) {
    if (!covers(entry.mask, own))
      continue;
    Hash hash = hashCall(signature, bindings, entry.mask);
    if (calls.contains(hash))
      return hash;
    if (entry.mask == own)
      ownHash = hash;
  }
  Hash hash = ownHash ? *ownHash : hashCall(signature, bindings, own);
  if (!isReference)
    return hash;

  uint64_t maskedBytes = 0;
  for (Range range : own)
    maskedBytes += range.end - range.begin;
  isUnsettled |= !entries.empty() && entries.back().maskedBytes < maskedBytes;
  calls.insert(hash);
  if (!ownHash)
    entries.insert(llvm::partition_point(entries,
                                         [&](const Entry &entry) {
                                           return entry.maskedBytes >=
                                                  maskedBytes;
                                         }),
                   Entry{std::move(own), maskedBytes});
  return hash;
}

} // namespace weir::sim
