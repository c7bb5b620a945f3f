// Has Z3 find the fewest partitions, and the lowest peak of memory, that a
// block's dependences allow.
//
// This measures the partitioner, so unlike the checker it starts from the
// scheduler's own dependence graph. That is why it is not in libWeirVerify.

#ifndef WEIR_OPTIMAL_H
#define WEIR_OPTIMAL_H

#include "Support/MLIR.h"

namespace weir {

/// The most ops of device work in a block that Z3 is asked about.
constexpr unsigned kMostOptimalOps = 64;

/// The most transient bytes that a block's own ops hold on one device, if they
/// run one at a time.
struct BlockPeaks {
  /// In the order of our plan, and in the leanest that we find under a cap.
  uint64_t planned, leanest;
  /// In any order. Nothing if the block is too large, or time ran out.
  std::optional<uint64_t> least;
};

struct BlockOptimum {
  Location location;
  unsigned ops, devices, partitions;
  /// Nothing if the block is too large, or time ran out.
  std::optional<unsigned> fewest;
  /// Nothing if a size has no bound.
  std::optional<BlockPeaks> peaks;
};

/// One entry for each block of `function` with device work. Changes `function`.
FailureOr<std::vector<BlockOptimum>> findOptima(FunctionOpInterface function,
                                                double seconds);

} // namespace weir

#endif // WEIR_OPTIMAL_H
