// Has Z3 find the fewest partitions that a block's dependences allow.
//
// This measures the partitioner, so unlike the checker it starts from the
// scheduler's own dependence graph. That is why it is not in libWeirVerify.

#ifndef WEIR_OPTIMAL_H
#define WEIR_OPTIMAL_H

#include "Support/MLIR.h"

namespace weir {

/// The most ops of device work in a block that Z3 is asked about.
constexpr unsigned kMostOptimalOps = 64;

struct BlockOptimum {
  Location location;
  unsigned ops, devices, partitions;
  /// Nothing if the block is too large, or time ran out.
  std::optional<unsigned> fewest;
};

/// One entry for each block of `function` with device work. Changes `function`.
FailureOr<std::vector<BlockOptimum>> findOptima(FunctionOpInterface function,
                                                double seconds);

} // namespace weir

#endif // WEIR_OPTIMAL_H
