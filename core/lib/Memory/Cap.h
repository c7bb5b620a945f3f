// The flag that limits transient memory.

#ifndef WEIR_MEMORY_CAP_H
#define WEIR_MEMORY_CAP_H

#include "Support/MLIR.h"

namespace weir::memory {

constexpr StringLiteral kCapFlag = "weir-memory-cap";

void registerCapFlag();

/// Nothing unless the flag is given.
std::optional<uint64_t> getCap();

} // namespace weir::memory

#endif // WEIR_MEMORY_CAP_H
