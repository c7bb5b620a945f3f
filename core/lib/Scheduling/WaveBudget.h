// Says how wide the waves of a region may be. It sees the ops last one first.

#ifndef WEIR_SCHEDULING_WAVEBUDGET_H
#define WEIR_SCHEDULING_WAVEBUDGET_H

#include "Dialect/Stream/AsyncOps.h"
#include "Scheduling/Tasks.h"

namespace weir {

class WaveBudget {
public:
  /// Allows `slack` bytes beyond the most that the region holds without waves.
  WaveBudget(stream::AsyncExecuteOp execute, SizeEstimates &sizes,
             uint64_t slack);

  /// Whether `op` can join the current wave.
  bool admits(Operation *op) const;
  void startWave();
  void add(Operation *op);

private:
  struct Storage {
    uint64_t bytes;
    /// Null for a capture.
    Operation *maker;
  };
  /// The storage that `op` would add to the current wave.
  SmallVector<unsigned> findNew(Operation *op) const;
  void restart(Block &body);

  std::vector<Storage> storage;
  DenseMap<Value, unsigned> indices;
  llvm::BitVector isSeen;
  /// In the current wave: all that is live, and the part that is made there.
  uint64_t live = 0, made = 0;
  uint64_t limit = 0;
};

} // namespace weir

#endif // WEIR_SCHEDULING_WAVEBUDGET_H
