// The waits of a function that is being scheduled.
//
// Every result of a new execute region is first awaited by the host, which is
// always right. finish() then hands each wait over to the users that can wait
// without blocking, and moves what is left to where the host needs it.

#ifndef WEIR_SCHEDULING_WAITS_H
#define WEIR_SCHEDULING_WAITS_H

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Scheduling/Plan.h"

namespace weir {

class Waits {
public:
  /// With `explains`, remarks on the exit waits that no other wait has met.
  Waits(MLIRContext *context, bool explains)
      : builder(context), explains(explains) {}

  /// Whether `op` can start after a timepoint without blocking the host.
  static bool canWaitByItself(Operation *op);

  /// Whether `op` uses the result of an await that it could take over.
  static bool canTakeOverAwait(Operation *op);

  /// Whether `op` awaits a fence in a block that no other follows. Only the
  /// hazards of that block lean on it, so nested work can take it over too.
  static bool isLastFenceWait(Operation *op);

  /// Awaits the results of a new execute region.
  void awaitResults(stream::AsyncExecuteOp execute);

  /// Makes `op`, which can wait by itself, start after `timepoints`. Once for
  /// each op.
  void addAsyncWait(Operation *op, ArrayRef<Value> timepoints);

  /// Blocks the host before `op` until `timepoints` are reached. `uses` are the
  /// ways by which `op` reaches the storage at stake. They go through the
  /// await, since later passes drop or move one that nothing depends on. With
  /// no `uses`, the wait is pinned, and work nested in `op` cannot take it
  /// over.
  void addHostWait(Operation *op, ArrayRef<Value> timepoints,
                   ArrayRef<OpOperand *> uses);

  /// Notes what must hold of `timepoint` when its block is left.
  void addExitWait(Value timepoint, ExitWait wait) {
    exitWaits.emplace_back(timepoint, wait);
  }

  void finish();

private:
  stream::TimepointAwaitOp createAwait(Location location, Value timepoint,
                                       ValueRange resources, ValueRange sizes);
  util::OptimizationBarrierOp pin(Value timepoint, Operation *before);
  OpOperand *lookThroughViews(OpOperand &operand);
  void takeOverAwaits(Operation *op, SmallVectorImpl<Value> &timepoints);
  void applyAsyncWait(Operation *op, ArrayRef<Value> timepoints);
  void replaceBarrier(stream::TimepointBarrierOp barrier,
                      ArrayRef<Value> timepoints);
  void sinkResultAwaits();
  void applyExitWaits();

  OpBuilder builder;
  bool explains;
  std::vector<std::pair<Operation *, SmallVector<Value, 1>>> asyncWaits;
  SmallVector<stream::TimepointAwaitOp> resultAwaits;
  DenseSet<Operation *> ownAwaits;
  /// Awaits that may have lost their users.
  SetVector<Operation *> bypassed;
  SmallVector<std::pair<Value, Operation *>> pins;
  SmallVector<std::pair<Value, ExitWait>> exitWaits;
  /// Timepoints that the program passes on to whoever gets its results.
  SmallVector<Value> published;
  ValueMap<Value> replacedBarriers;
};

} // namespace weir

#endif // WEIR_SCHEDULING_WAITS_H
