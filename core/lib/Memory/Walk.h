// Follows a function in host order, and books the storage of one device.

#ifndef WEIR_MEMORY_WALK_H
#define WEIR_MEMORY_WALK_H

#include "Memory/Path.h"

namespace weir::memory {

class Walk {
public:
  Walk(PeakAnalysis &analysis, bool entersCallees, Attribute device,
       const PeakAnalysis::Inventory &inventory);

  Peak run(FunctionOpInterface function);
  /// What is live where the bound first reaches `bytes`.
  std::vector<Share> listAt(FunctionOpInterface function, uint64_t bytes);

private:
  using Values = SmallVector<Passed>;
  /// The values of a block for which an op is the last user.
  struct LastUses {
    /// Those that it has as operands only, and those that its regions use.
    SmallVector<Value, 2> direct, nested;
  };
  /// A block that is being followed.
  struct Frame {
    explicit Frame(Block *block,
                   const SmallPtrSetImpl<Value> *liveOut = nullptr)
        : block(block), liveOut(liveOut) {}

    Block *block;
    /// Values that later blocks use.
    const SmallPtrSetImpl<Value> *liveOut;
    DenseMap<Operation *, LastUses> lastUses;
  };

  // Walk.cpp: values, and ops without regions.
  void giveUp(Location location, const Twine &reason);
  void spend(size_t steps, Operation *op);
  Passed pass(Value value);
  Values pass(ValueRange values);
  void bind(Frame &frame, ValueRange values, ArrayRef<Passed> passed);
  void release(const Holding &holding);
  void release(ArrayRef<Value> values);
  Values runBlock(Block &block, ArrayRef<Passed> passed);
  void runOps(Frame &frame);
  bool involvesStorage(Operation *op);
  Values runOp(Operation *op, LastUses &last);
  Values runPlainOp(Operation *op);
  Values runGlobalAccess(Operation *op, Passed &global);
  Values runDeviceRegion(Operation *op, LastUses &last);
  Work beginWork(Operation *op);
  Holding getAnyOperand(Operation *op);
  Holding make(Value result, const Work &work);

  // WalkControl.cpp: branches, loops and calls.
  Junction makeJunction(size_t values);
  void giveUpOnGrowth(Operation *loop);
  Path getPath(Values values) const;
  Path arrive(Values values, const Junction &junction);
  Values resume(Path path);
  Values runBranches(Operation *op);
  Values runLoop(Operation *op, Values first,
                 function_ref<Values(Values)> runTrip);
  Values runFor(scf::ForOp loop, LastUses &last);
  Values runWhile(scf::WhileOp loop, LastUses &last);
  Values runRegion(Region &region, ArrayRef<Passed> arguments);
  Values runBlocks(Region &region, ArrayRef<Passed> arguments);
  Values runCall(Operation *call, FunctionOpInterface callee, LastUses &last);

  PeakAnalysis &analysis;
  bool entersCallees;
  const PeakAnalysis::Inventory &inventory;
  size_t stepsLeft;
  Peak peak;
  Ledger ledger;
  Sizes sizes;
  DenseMap<Value, Holding> holdings;
  /// By their numbers. They are passed on wherever values are.
  Values globals;
  StorageId nextId = 0;
  /// The execute region that is being followed.
  std::optional<Work> region;
  /// Within a wave: what it lets go of when it ends.
  std::optional<SmallVector<Holding>> wave;
  DenseSet<Operation *> running;
  std::optional<uint64_t> listedBound;
  std::vector<Share> shares;
};

} // namespace weir::memory

#endif // WEIR_MEMORY_WALK_H
