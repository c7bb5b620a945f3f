// A transformation may compute values ahead, in new initializers that keep them
// in new globals. Running such an initializer just before the function gives
// the same values, if it has no effects and all that it reads was final by the
// time it ran.

#ifndef WEIR_REFINEMENT_INITIALIZERS_H
#define WEIR_REFINEMENT_INITIALIZERS_H

#include "Dialect/Util/UtilOps.h"

namespace weir::prover {

class AddedInitializers {
public:
  AddedInitializers(Operation *before, Operation *after,
                    SymbolTableCollection &symbols);

  /// An op by which an added initializer does more than compute new constants.
  /// Null if there is none.
  Operation *getObstacle() const { return obstacle; }

  /// The added initializer that alone gives `global` its value, and ran before
  /// `function` could. Null if there is none.
  FunctionOpInterface findSource(StringAttr global, Operation *function) const;

private:
  Operation *obstacle = nullptr;
  DenseMap<StringAttr, FunctionOpInterface> sources;
};

/// Whether `global` is private, immutable, and holds no storage or moment. Then
/// it is seen only through what loads it.
bool isPlainConstant(util::GlobalOp global);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_INITIALIZERS_H
