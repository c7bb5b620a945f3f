// stream.async.*: work on byte ranges, and the regions that it is put in.

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/OutputBuffers.h"
#include "Semantics/Constants.h"
#include "Semantics/Interpreter.h"
#include "Semantics/Kernels.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

using namespace stream;

template <typename OpT>
static void runKernel(Step &s, OpT op, KernelCall call, StringRef kind) {
  s.placeWork();
  call.addOperands(
      op.getResourceOperands(), [&](OpOperand &operand, unsigned index) {
        auto at = [&](Operands list) -> OpOperand & { return list[index]; };
        call.addResource(operand, at(op.getResourceOperandSizes()),
                         s.span(at(op.getResourceOperandOffsets()),
                                at(op.getResourceOperandEnds()),
                                at(op.getResourceOperandLengths())));
      });
  call.run(op, kind, op.getResultSizes());
}

/// New storage with a copy of `source`.
template <typename OpT>
static void copyOut(Step &s, OpT op, const Place &source) {
  Term size = s.scalar(op.getResultSizeMutable());
  s.machine.require(Claim::StatedSize,
                    s.terms.equal(size, source.range.length));
  s.machine.copy(source, s.fresh(op.getResult(), source.range.length));
}

template <typename OpT>
static Place getTarget(Step &s, OpT op, OpOperand &length) {
  return s.tied(
      op.getResult(), op.getTargetMutable(), op.getTargetSizeMutable(),
      s.span(op.getTargetOffsetMutable(), op.getTargetEndMutable(), length));
}

template <typename OpT>
static void update(Step &s, OpT op, const Place &source, OpOperand &length) {
  Place target = getTarget(s, op, length);
  s.machine.noteUpdate(target.view, s.storage(op.getTargetMutable()));
  s.machine.copy(source, target);
  if (stream::fillsOutputBuffer(op))
    s.machine.noteExport(target);
}

template <typename OpT>
static Place getSource(Step &s, OpT op, OpOperand &length) {
  return s.place(
      op.getSourceMutable(), op.getSourceSizeMutable(),
      s.span(op.getSourceOffsetMutable(), op.getSourceEndMutable(), length));
}

/// Runs the body of an execute region or a wave, and gives its results.
template <typename OpT>
static Syms runBody(Step &s, OpT op) {
  llvm::SaveAndRestore outer(s.interpreter.regionDevice);
  Attribute own = s.attribute("affinity");
  if (!s.interpreter.regionDevice)
    s.interpreter.regionDevice = own;
  Syms captures =
      s.allSized(op.getResourceOperands(), op.getResourceOperandSizes());
  Block &body = op.getBodyRegion().front();
  Syms results = isa<AsyncConcurrentOp>(op.getOperation())
                     ? s.interpreter.runWave(body, captures)
                     : s.interpreter.runBlock(body, captures);
  Machine &machine = s.machine;
  if (machine.hasStopped())
    return {};

  s.attribute("tied_operands");
  s.placeWork();
  for (auto [result, sym, stated] : llvm::zip_equal(
           op.getResults(), results, Operands(op.getResultSizes()))) {
    Term size = s.scalar(stated);
    machine.requireSize(sym.ref, size);
    OpOperand *tied = getTiedOperand(result);
    if (!tied || machine.options.hasValueTies)
      continue;
    Ref target = s.storage(*tied);
    machine.requireSize(target, size);
    if (target.cell == sym.ref.cell && target.offset == sym.ref.offset)
      continue;
    // The result is the operand's storage, wherever the body has put it.
    Range all{s.terms.index(0), size};
    machine.copy(machine.locate(sym.ref, size, all),
                 machine.locate(target, size, all), /*mayBeInPlace=*/true);
    sym = machine.markWritten(target);
  }
  return results;
}

static void runTransfer(Step &s, AsyncTransferOp op) {
  Machine &machine = s.machine;
  Place source = s.whole(op.getSourceMutable(), op.getSourceSizeMutable());
  Term bytes = machine.observe(source);
  Devices ends;
  for (auto [name, form] :
       {std::pair("source_affinity", Work::TransferSource),
        std::pair("target_affinity", Work::TransferTarget)}) {
    Attribute end = s.attribute(name);
    // In a region, an end that names no device is the region's.
    Attribute device = end ? end : s.interpreter.regionDevice;
    machine.recordWork(form, bytes, device ? Devices{device} : Devices());
    ends.push_back(end);
  }
  s.placeWork("execution_affinity");
  // It may run at either end, and an end that names no device may be any.
  if (!s.interpreter.regionDevice && !op.getExecutionAffinityAttr() &&
      (ends[0] || ends[1]))
    machine.site.devices = ends[0] && ends[1] ? ends : Devices();
  copyOut(s, op, source);
}

static void addWork(Table &table) {
  table.add<AsyncAllocaOp>([](Step &s, AsyncAllocaOp op) {
    s.waive("affinity", "it does no work, and the ops that use it are placed");
    s.fresh(op, s.scalar(op.getStorageSizeMutable()));
  });
  table.add<AsyncConstantOp>([](Step &s, AsyncConstantOp op) {
    s.placeWork();
    s.machine.wait(s.moment(op.getAwaitTimepointMutable()), /*blocks=*/false);
    Term size = s.scalar(op.getResultSizeMutable());
    Place place = s.fresh(op, size);
    s.machine.fill(place, getResourceBytes(s, s.attribute("value"), size));
    s.protectIfMapped(op, place);
  });
  table.add<AsyncSplatOp>([](Step &s, AsyncSplatOp op) {
    s.placeWork();
    s.machine.wait(s.moment(op.getAwaitTimepointMutable()), /*blocks=*/false);
    s.machine.fill(s.fresh(op, s.scalar(op.getResultSizeMutable())),
                   s.terms.splat(s.scalar(op.getValueMutable())));
  });
  table.add<AsyncCloneOp>([](Step &s, AsyncCloneOp op) {
    s.placeWork();
    copyOut(s, op, s.whole(op.getSourceMutable(), op.getSourceSizeMutable()));
  });
  table.add<AsyncTransferOp>(runTransfer);
  table.add<AsyncSliceOp>([](Step &s, AsyncSliceOp op) {
    s.placeWork();
    copyOut(s, op, getSource(s, op, op.getResultSizeMutable()));
  });
  table.add<AsyncFillOp>([](Step &s, AsyncFillOp op) {
    s.placeWork();
    s.machine.fill(getTarget(s, op, op.getTargetLengthMutable()),
                   s.terms.splat(s.scalar(op.getValueMutable())));
  });
  table.add<AsyncUpdateOp>([](Step &s, AsyncUpdateOp op) {
    s.placeWork();
    update(s, op, s.whole(op.getUpdateMutable(), op.getUpdateSizeMutable()),
           op.getUpdateSizeMutable());
  });
  table.add<AsyncCopyOp>([](Step &s, AsyncCopyOp op) {
    s.placeWork();
    update(s, op, getSource(s, op, op.getLengthMutable()),
           op.getLengthMutable());
  });
  table.add<AsyncCollectiveOp>([](Step &s, AsyncCollectiveOp op) {
    s.placeWork();
    Place source = getSource(s, op, op.getSourceLengthMutable());
    Place target = getTarget(s, op, op.getTargetLengthMutable());
    runCollective(s, s.scalar(op.getChannelMutable()),
                  s.scalar(op.getElementCountMutable()), op.getParamMutable(),
                  &source, &target);
  });
  table.add<AsyncDispatchOp>([](Step &s, AsyncDispatchOp op) {
    KernelCall call(s);
    call.addWorkload(op.getWorkload());
    runKernel(s, op, call, "dispatch");
  });
  table.add<AsyncCallOp>(
      [](Step &s, AsyncCallOp op) { runKernel(s, op, KernelCall(s), "call"); });
}

void addAsyncOps(Table &table) {
  addWork(table);
  table.add<AsyncBarrierOp>([](Step &s, AsyncBarrierOp op) {
    s.waive("affinity", "it does no work");
    s.define(op, s.sized(op.getSourceMutable(), op.getSizeMutable()));
  });
  table.add<AsyncCastOp>([](Step &s, AsyncCastOp op) {
    s.waive("affinity", "it does no work");
    s.sized(op.getSourceMutable(), op.getResultSizeMutable());
    s.define(op, s.sized(op.getSourceMutable(), op.getSourceSizeMutable()));
  });
  table.add<AsyncStoreOp>([](Step &s, AsyncStoreOp op) {
    Range range{s.scalar(op.getTargetOffsetMutable()),
                getScalarSize(s, op.getValue().getType())};
    storeScalar(
        s, s.tied(op, op.getTargetMutable(), op.getTargetSizeMutable(), range),
        s.scalar(op.getValueMutable()));
  });

  table.add<AsyncExecuteOp>([](Step &s, AsyncExecuteOp op) {
    Syms results;
    Time done = s.machine.submit(s.moment(op.getAwaitTimepointMutable()),
                                 [&] { results = runBody(s, op); });
    for (Sym &result : results) {
      result.ref.after = s.machine.timeline.join(result.ref.after, done);
      result.ref.isUnawaited = true;
    }
    results.emplace_back(done);
    s.define(op->getResults(), results);
  });
  table.add<AsyncConcurrentOp>([](Step &s, AsyncConcurrentOp op) {
    s.define(op.getResults(), runBody(s, op));
  });
  table.add<YieldOp>([](Step &s, YieldOp op) {
    s.yielded =
        s.allSized(op.getResourceOperands(), op.getResourceOperandSizes());
  });
}

} // namespace weir::prover
