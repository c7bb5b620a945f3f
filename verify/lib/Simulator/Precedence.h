// A partial order of moments, and its heaviest state.

#ifndef WEIR_SIMULATOR_PRECEDENCE_H
#define WEIR_SIMULATOR_PRECEDENCE_H

#include "Support/MLIR.h"

namespace weir::sim {

using Moment = unsigned;

/// Which moments have passed. Each that has, has all its predecessors with it.
using State = BitVector;

class Precedence {
public:
  Moment addMoment();
  void addOrder(Moment earlier, Moment later);
  size_t countMoments() const { return arcsFrom.size(); }

  /// The state with the largest sum of weights. On a large and tangled order
  /// it may settle for a lighter one, so that its time stays linear.
  State findHeaviestState(ArrayRef<int64_t> weights) const;

private:
  class Flow;

  /// Arcs come in pairs: an even one leads back in time, and the next undoes
  /// it.
  using Arc = unsigned;
  static bool leadsBack(Arc arc) { return arc % 2 == 0; }
  std::vector<Moment> sort() const;

  std::vector<SmallVector<Arc, 2>> arcsFrom;
  std::vector<Moment> heads;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_PRECEDENCE_H
