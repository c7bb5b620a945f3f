// Whether a value is still needed at some op.

#ifndef WEIR_COPIES_LIVENESS_H
#define WEIR_COPIES_LIVENESS_H

#include "Support/MLIR.h"

namespace weir {

/// The number of a value together with its views, such as casts and barriers.
/// They all refer to one storage. A mutable global is a holder too.
using Holder = unsigned;

/// Positions in the text of a function, with both ends.
struct Span {
  unsigned first = 0, last = 0;

  /// Whether it has one of the ascending `positions`.
  bool hasAny(ArrayRef<unsigned> positions) const {
    const unsigned *next = llvm::lower_bound(positions, first);
    return next != positions.end() && *next <= last;
  }
};

constexpr Span kEverywhere = {0, ~0U};

/// MLIR's analysis keeps a set for each block, which is quadratic. This keeps
/// the last use in each block, and answers only what is asked.
class Liveness {
public:
  /// A global has no `root`.
  Holder addHolder(Value root);
  /// Ops must come in the order of their block.
  void addUse(Holder holder, Operation *op);
  void setSpan(Operation *op, Span span) { spans[op] = span; }

  unsigned countHolders() const { return holders.size(); }
  Value getRoot(Holder holder) const { return holders[holder].root; }
  /// That of `op` with all that is nested in it.
  Span getSpan(Operation *op) const { return spans.at(op); }
  /// It covers every op that may run between the holder's start and a use.
  Span getLiveSpan(Holder holder) const;

  /// Whether what `holder` has at `use` may be used later, or inside that op.
  /// For an operand of a branch, only its own successor counts.
  bool outlives(Holder holder, OpOperand &use) const;

private:
  struct Uses {
    Value root;
    Block *home = nullptr;
    Operation *lastAtHome = nullptr;
    /// The other blocks of its region that use it.
    SmallVector<Block *, 0> blocks;
    mutable bool knowsLiveOut = false;
  };

  Operation *findLastUse(Holder holder, Block *block) const;
  bool isUsedInside(Holder holder, Operation *op) const;
  bool isLiveOut(Holder holder, Block *block) const;

  std::vector<Uses> holders;
  DenseMap<Operation *, Span> spans;
  DenseMap<std::pair<Holder, Block *>, Operation *> lastElsewhere;
  mutable DenseSet<std::pair<Holder, Block *>> liveOut;
};

/// The block argument that a branch passes `use` to, or null.
BlockArgument getBranchTarget(OpOperand &use);

/// Whether the regions of `op` run at most once.
inline bool isChoice(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp>(op);
}

} // namespace weir

#endif // WEIR_COPIES_LIVENESS_H
