// What is guessed of a loop before its body runs. Each guess is checked at the
// end of the body. If it fails, it is weakened and the function runs again, so
// what is left is an inductive invariant.

#ifndef WEIR_SYMBOLIC_LOOPFACTS_H
#define WEIR_SYMBOLIC_LOOPFACTS_H

#include "Symbolic/State.h"

#include <bitset>

namespace weir::prover {

struct LoopFacts {
  /// Of a view that the loop carries.
  struct Variable {
    /// Whether it may be other storage, or another range, in another trip.
    bool changes = false;
    /// The cells and variables that it may become, beyond its first aliases.
    SetVector<Origin> aliases;
    std::optional<unsigned> pool;
    bool mayBeSlice = false;
  };
  /// The ranges of an outer cell that the body writes. The rest keeps its
  /// bytes.
  struct Frame {
    SmallVector<Range, 1> ranges;
    bool isWhole = false;
  };

  /// The slots that the body assigns. kFieldCount stands for no field.
  SetVector<std::pair<Origin, unsigned>> assigned;
  DenseMap<Origin, Variable> variables;
  DenseMap<Origin, Frame> frames;
};

/// The guesses for all loops of one function, as earlier runs have left them.
struct LoopGuesses {
  std::map<Origin, LoopFacts> loops;
  /// The fields of a carried view that differ between the trips of some loop.
  std::bitset<kFieldCount> varyingFields;
  /// The asynchronous calls in loops.
  SetVector<Origin> loopCalls;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_LOOPFACTS_H
