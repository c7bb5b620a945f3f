// Which holders of a function may refer to one storage at the same time.
//
// A flow is a *move* if nothing needs its source afterwards: the target then
// has the storage to itself. Any other flow puts both ends into one group, and
// so does each flow that starts in a group. Two holders that are live at once
// can share storage only if they are in one group. So a value may be
// overwritten where no member of its group is live, and no outsider can read
// it.

#ifndef WEIR_COPIES_SHARING_H
#define WEIR_COPIES_SHARING_H

#include "Copies/Flows.h"
#include "Copies/Scope.h"

#include "llvm/ADT/IntEqClasses.h"

namespace weir {

class Sharing {
public:
  /// No flow passes through the `claimed` operands, which get storage of their
  /// own. The function has the arguments in `owned` to itself, and those that
  /// it consumes.
  Sharing(const StorageFlows &flows, const DenseSet<OpOperand *> &claimed,
          const llvm::SmallBitVector &owned);

  /// Whether nothing needs the bytes of `use` after its op, nor through another
  /// operand. `unshared` are the globals that may give their storage up; if
  /// null, all may.
  bool isLastReader(OpOperand &use, const GlobalNames *unshared);
  /// `use` was just asked about, and is going to read a copy.
  void release(OpOperand &use) { --countAlike(use); }
  void forgetReleases() { counted = nullptr; }

  /// Whether code outside the function may hold the storage after its return.
  bool isKept(Holder holder) const;
  /// Takes from `globals` those whose storage something else may refer to while
  /// another function runs.
  void removeShared(GlobalNames &globals) const;

private:
  struct Group {
    SmallVector<Holder, 2> values;
    SmallVector<StringAttr, 0> globals;
    uint8_t marks = 0;
  };

  /// How many operands of the op of `use` are in its group, and go its way.
  unsigned &countAlike(OpOperand &use);
  const Group *findGroup(Holder holder) const;
  Holder getLeader(Holder holder) const {
    return isCompressed ? leaders[holder] : holder;
  }

  const StorageFlows *flows;
  llvm::IntEqClasses leaders;
  bool isCompressed = false;
  /// By leader. A holder that shares with nothing has none.
  DenseMap<Holder, Group> groups;
  llvm::BitVector isLent;
  Operation *counted = nullptr;
  DenseMap<std::pair<Holder, Block *>, unsigned> counts;
};

} // namespace weir

#endif // WEIR_COPIES_SHARING_H
