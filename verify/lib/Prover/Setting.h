// What the symbolic executions of a pair of functions have in common.

#ifndef WEIR_PROVER_SETTING_H
#define WEIR_PROVER_SETTING_H

#include "Prover/Heap.h"
#include "Prover/Initializers.h"

#include <set>

namespace weir::prover {

/// Functions in the form that is executed. Shared by all pairs of two modules.
class Bodies {
public:
  /// The one block of `function`, or of a copy in which scf ops have replaced
  /// its branches. Null if that cannot be done.
  Block *getBlock(FunctionOpInterface function);

  /// The function with a body that `call`, an op of `caller`, calls. Or null.
  FunctionOpInterface findCallee(Operation *call, Operation *caller);

  /// Whether nothing comes of the results of `op`, which is in such a block.
  bool isUnused(Operation *op) const { return unused.contains(op); }

  /// Those of the module of `after`, against that of `before`.
  const AddedInitializers &getAddedInitializers(Operation *before,
                                                Operation *after);

  SymbolTableCollection symbols;

  /// Marks a value that only the restructuring made, on paths that ignore it.
  static constexpr StringLiteral kFiller = "weir.filler";

private:
  DenseMap<Operation *, Block *> blocks;
  std::vector<OwningOpRef<Operation *>> copies;
  DenseSet<Operation *> unused;
  std::map<Operation *, AddedInitializers> initializers;
};

struct GlobalInfo {
  Type type;
  bool isMutable;
  /// Only for one that is immutable.
  Attribute value;
  /// A constant that only the output has.
  bool isAdded = false;
};

/// What is assumed of a loop before its body is executed. Each assumption is
/// checked at the end of the body. If it fails, it is weakened and the function
/// is executed again, so what is left is an inductive invariant.
struct LoopFacts {
  struct Variable {
    enum Guess : uint8_t {
      /// The same storage or moment in every trip.
      Unchanged,
      /// A moment that is never before its initial value.
      Advances,
      Anything,
    };
    Guess guess = Unchanged;
    SetVector<Origin> aliases;
    Exposure exposure;
    unsigned lifetime = 0;
  };
  /// Accesses that a trip leaves running.
  struct InFlight {
    /// The variable whose timepoint covers them. Zero if none does.
    Origin witness;
    bool writes;
    Operation *op;
  };

  /// The slots that the body assigns.
  SetVector<Origin> assigned;
  DenseMap<Origin, Variable> variables;
  MapVector<Origin, InFlight> inFlight;
};

/// What earlier attempts at executing one function have found.
struct Lessons {
  std::map<Origin, LoopFacts> loops;
  /// Storage of the function's own that unseen code can reach through a global.
  DenseSet<Origin> leakedCells;
  /// Fences that may be signalled more than once.
  DenseSet<Origin> reusedFences;
};

struct Setting {
  Setting(Bodies &bodies, FunctionOpInterface before,
          FunctionOpInterface after);

  Bodies &bodies;
  /// The globals that either function can reach.
  MapVector<StringAttr, GlobalInfo> globals;
  /// What gives the added globals their values, in the order of the module.
  SmallVector<FunctionOpInterface> addedInitializers;
  /// A global that the two modules declare differently, if any.
  StringAttr changedGlobal;
  /// Pairs of outside storage and the outside moment until which it is written.
  std::set<std::pair<std::string, std::string>> outsideWrites;
  /// The same for the fences that the input blocks on without naming storage.
  std::set<std::pair<std::string, std::string>> possibleWrites;
  /// The arguments that the input always awaits on a moment of the caller's. No
  /// global is assumed to hold those.
  DenseSet<unsigned> awaitedArguments;
};

} // namespace weir::prover

#endif // WEIR_PROVER_SETTING_H
