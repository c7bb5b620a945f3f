// Where the storage of a function's values comes from, where it goes, and what
// writes it.

#ifndef WEIR_COPIES_FLOWS_H
#define WEIR_COPIES_FLOWS_H

#include "Copies/Liveness.h"

#include "llvm/ADT/SmallBitVector.h"

namespace weir {

/// What a caller needs to know of a function.
struct CallConvention {
  /// The arguments that it may write in place, and those that it may keep.
  llvm::SmallBitVector takes, keeps;
  /// The results whose storage nothing else refers to.
  llvm::SmallBitVector givesAway;
};

/// By the name of the callee. Of any other, the worst is assumed.
using CallConventions = DenseMap<Attribute, CallConvention>;

enum class Writes : uint8_t {
  /// Copies are yet to be placed, so the result of a write shares nothing.
  MakeValues,
  AreInPlace
};

class StorageFlows {
public:
  /// The storage of one holder may become that of another.
  struct Flow {
    Holder from, to;
    /// Null for the load of a global.
    OpOperand *use;
    bool entersLoop = false;
  };
  enum Mark : uint8_t {
    /// Others may read it: an argument, a constant, or what unseen code gave.
    kLent = 1,
    /// Others may go on to read it.
    kKept = 2,
    kReturned = 4
  };
  struct Global {
    Holder holder;
    /// Its loads and stores, in order.
    SmallVector<Operation *> accesses;
  };

  StorageFlows(FunctionOpInterface function, Writes meaning,
               const CallConventions &conventions);

  /// None for a value without storage, or in a block that nothing reaches.
  std::optional<Holder> find(Value value) const;
  Holder get(Value value) const { return holders.at(value); }
  /// Whether the next thing that can see the global after `op` is a store.
  bool isReplacedAfter(StringAttr global, Operation *op) const;

  FunctionOpInterface function;
  Liveness liveness;
  std::vector<Flow> flows;
  /// By holder. The function's arguments have no mark yet.
  std::vector<uint8_t> marks;
  MapVector<StringAttr, Global> globals;
  /// The operands that are written, in order.
  std::vector<OpOperand *> writes;
  /// Clones, slices and transfers, in order.
  std::vector<Operation *> copies;
  SmallVector<Operation *> returns;
  DenseMap<Holder, SmallVector<Operation *, 1>> imports;
  /// How many ops tell the caller that some work is done.
  unsigned signals = 0;
  /// The positions of calls and unknown ops; and of those, and signals.
  std::vector<unsigned> calls, handovers;
  /// Whether some write has no result, and so shows only through aliases.
  bool hasBareWrites = false;

private:
  void scan(Region &region);
  void scan(Operation *op);
  bool scanControl(Operation *op, unsigned position);
  bool entersLoop(Block *from, Block *to) const;
  void scanCall(CallOpInterface call);
  void scanKnown(Operation *op,
                 ArrayRef<MemoryEffects::EffectInstance> effects);
  void scanUnknown(Operation *op);
  void scanCaptures(Operation *op);
  Holder accessGlobal(Operation *op, StringAttr name);

  Holder add(Value value, uint8_t mark = 0);
  void addAll(ValueRange values, uint8_t mark = 0);
  void addFlows(MutableArrayRef<OpOperand> uses, ValueRange targets,
                bool entersLoop = false);
  void addWrite(OpOperand &use, Value result);

  const Writes meaning;
  const CallConventions &conventions;
  DenseMap<Value, Holder> holders;
  DenseMap<Block *, unsigned> blockOrder;
  DenseSet<Block *> loopHeads;
  unsigned nextPosition = 0;
  /// The positions of the ops that can see every global, asserts among them.
  std::vector<unsigned> observers;
};

} // namespace weir

#endif // WEIR_COPIES_FLOWS_H
