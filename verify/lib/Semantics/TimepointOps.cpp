// Timepoints and fences.

#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/HAL/HALOps.h"
#include "Semantics/Step.h"

namespace weir::prover {

using namespace stream;

static constexpr StringLiteral kAnyDevice = "any device can wait or signal";

static void signalAll(Step &s, Operands fences, Time after, bool isByHost) {
  for (OpOperand &fence : fences) {
    if (classify(fence.get()).form != ValueType::Fence)
      return s.machine.giveUp("only fences have a model");
    s.machine.signal(s.value(fence).time, after, isByHost);
  }
}

static void requireNoFlags(Step &s) {
  if (s.attribute<IntegerAttr>("flags").getInt())
    s.machine.giveUp("its flags have no model");
}

static void addFences(Table &table) {
  table.add<hal::FenceCreateOp>([](Step &s, hal::FenceCreateOp op) {
    requireNoFlags(s);
    s.waive(op.getDeviceMutable(), kAnyDevice);
    s.define(op, s.machine.createFence());
  });
  table.add<hal::FenceJoinOp>([](Step &s, hal::FenceJoinOp op) {
    requireNoFlags(s);
    s.define(op, s.moment(op.getFences()));
  });
  table.add<hal::FenceAwaitOp>([](Step &s, hal::FenceAwaitOp op) {
    requireNoFlags(s);
    if (!s.scalar(op.getTimeoutMillisMutable())->is(UINT32_MAX))
      s.machine.giveUp("a wait that can time out has no model");
    s.machine.wait(s.moment(op.getFences()), /*blocks=*/true);
    s.define(op, s.machine.getWaitStatus(s.values(op.getFences())));
  });
  table.add<hal::FenceSignalOp>([](Step &s, hal::FenceSignalOp op) {
    signalAll(s, op.getSubjectMutable(), nullptr, /*isByHost=*/true);
  });
}

void addTimepointOps(Table &table) {
  addFences(table);
  table.add<TimepointImmediateOp, TimepointJoinOp, TimepointImportOp,
            TimepointExportOp>([](Step &s, Operation *op) {
    s.waive("affinity", kAnyDevice);
    Time time = s.moment(op->getOpOperands());
    for (Value result : op->getResults())
      if (classify(result).isMoment())
        s.define(result, time);
  });
  table.add<TimepointChainExternalOp>([](Step &s, TimepointChainExternalOp op) {
    s.waive("affinity", kAnyDevice);
    signalAll(s, op.getExternalValues(),
              s.moment(op.getAwaitTimepointMutable()),
              /*isByHost=*/false);
  });
  table.add<TimepointBarrierOp>([](Step &s, TimepointBarrierOp op) {
    s.waive("affinity", kAnyDevice);
    Ref ref = s.sized(op.getResourceMutable(), op.getResourceSizeMutable());
    ref.due = s.machine.getReadyTime(ref);
    s.define(op->getResults(), {ref, ref.due});
  });
  table.add<TimepointAwaitOp>([](Step &s, TimepointAwaitOp op) {
    Time time = s.moment(op.getAwaitTimepointMutable());
    s.machine.wait(time, /*blocks=*/s.attribute("sync") || !op.getNumResults());
    for (auto [result, resource, size] :
         llvm::zip_equal(op.getResults(), Operands(op.getResourceOperands()),
                         Operands(op.getResourceOperandSizes()))) {
      Ref ref = s.sized(resource, size);
      ref.after = s.machine.timeline.join(ref.after, time);
      ref.isUnawaited = false;
      s.define(result, ref);
    }
  });
}

} // namespace weir::prover
