// The flag that limits transient memory.

#ifndef WEIR_MEMORY_CAP_H
#define WEIR_MEMORY_CAP_H

#include "Support/MLIR.h"

namespace weir::memory {

constexpr StringLiteral kCapFlag = "weir-memory-cap";

/// A message lists no more of the values that are live at a peak.
constexpr size_t kMostListedShares = 16;

void registerCapFlag();

/// Nothing unless the flag is given.
std::optional<uint64_t> getCap();

} // namespace weir::memory

#endif // WEIR_MEMORY_CAP_H
