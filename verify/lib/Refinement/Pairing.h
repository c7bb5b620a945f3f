// What two versions of a function have in common at the level of their modules.

#ifndef WEIR_REFINEMENT_PAIRING_H
#define WEIR_REFINEMENT_PAIRING_H

#include "Refinement/Initializers.h"
#include "Semantics/PreparedFunctions.h"
#include "Symbolic/Interface.h"

#include <map>

namespace weir::prover {

/// What is worked out once for all pairs of functions of two modules.
class Modules {
public:
  PreparedFunctions prepared;
  /// Those that have been proved so far.
  PureCallees pureCallees;

  /// Those of the module of `after`, against that of `before`.
  const AddedInitializers &getAddedInitializers(Operation *before,
                                                Operation *after);
  /// Whether two ops are the same but for their locations.
  bool areEqual(Operation *before, Operation *after);

  /// Whether some op of `module` may assign `global`.
  bool isAssigned(Operation *module, StringAttr global);

  /// The globals of `module` that are mutable or hold a view.
  ArrayRef<util::GlobalOp> getState(Operation *module);

private:
  std::map<Operation *, SmallVector<util::GlobalOp>> state;
  DenseMap<Operation *, DenseSet<StringAttr>> assigned;
  std::map<Operation *, AddedInitializers> initializers;
  DenseMap<std::pair<Operation *, Operation *>, bool> equal;
};

struct Pairing {
  /// With `skipsPureCallees`, a proof may fail where one without would not.
  Pairing(Modules &modules, FunctionOpInterface before,
          FunctionOpInterface after, bool skipsPureCallees = false);

  Modules &modules;
  FunctionOpInterface before, after;
  Interface interface;
  /// What gives the added globals their values, in the order of the module.
  SmallVector<FunctionOpInterface> addedInitializers;
  /// Why the two cannot be compared. Empty if they can.
  std::string obstacle;
  /// Whether that is an op without a model, at which a run would stop too.
  bool hasUnmodelledOp = false;
  /// Whether the two, and all that they call, are the same text.
  bool isUnchanged = false;
};

/// Whether two types differ at most in a lifetime that gets decided. With
/// `isPrivate`, no code outside the module relies on the lifetime.
bool isRefinedBy(Type before, Type after, bool isPrivate);

/// Whether callers of `before` can call `after`. A lifetime may get decided.
bool haveOneSignature(FunctionOpInterface before, FunctionOpInterface after);

/// `op` and its place in the source, for a message.
std::string describeAt(Operation *op);

} // namespace weir::prover

#endif // WEIR_REFINEMENT_PAIRING_H
