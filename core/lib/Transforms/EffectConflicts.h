#ifndef WEIR_TRANSFORMS_EFFECTCONFLICTS_H
#define WEIR_TRANSFORMS_EFFECTCONFLICTS_H

#include "Support/MLIR.h"

namespace weir {

/// What an op in the body of a loop may read and write, with all that is in it.
class TripEffects {
public:
  TripEffects(Operation *op, scf::ForOp loop);

  bool isEmpty() const { return touches.empty(); }
  /// Whether the order of the two ops matters, within one trip or across trips.
  bool conflictsWith(const TripEffects &other, bool isSameTrip) const;

private:
  struct Touch {
    /// Null stands for globals and the world outside.
    Value storage;
    bool writes;
    /// A memref, and its dimension whose index is the induction variable.
    std::optional<std::pair<Value, size_t>> byTrip;
  };
  void add(Operation *op, scf::ForOp loop);

  SmallVector<Touch> touches;
};

} // namespace weir

#endif // WEIR_TRANSFORMS_EFFECTCONFLICTS_H
