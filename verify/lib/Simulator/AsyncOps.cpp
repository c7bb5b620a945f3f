// The async level: work on byte ranges, and the regions that hold it.

#include "Simulator/Work.h"

#include "Dialect/Stream/AsyncOps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::sim {

using namespace stream;

/// Gives the result the storage that the op writes.
template <typename Op>
static Datum tieTarget(Work &work, Op op) {
  Datum target =
      work.tie(work.machine.getResource(op.getTarget(), op.getTargetSize()));
  work.machine.set(op.getResult(), target);
  return target;
}

template <typename Op>
static Span getTarget(Work &work, Op op, Value length) {
  return work.machine.getSpan(tieTarget(work, op), op.getTargetOffset(),
                              op.getTargetEnd(), length);
}

template <typename Op>
static Datum getSource(Machine &machine, Op op) {
  return machine.getResource(op.getSource(), op.getSourceSize());
}

/// Holds back what follows, on the host or in the region, until `timepoint`.
/// Returns a mark for a wait of the host.
static Event *awaitHere(Machine &machine, Value timepoint) {
  if (!timepoint)
    return nullptr;
  Event *event = machine.getEvent(timepoint);
  if (!machine.recording) {
    machine.wait(event);
    return machine.halt ? nullptr : machine.timeline.mark(event);
  }
  Recording &region = *machine.recording;
  if (region.wave) {
    // A wave cannot be cut in two, so it waits as a whole.
    region.awaited.push_back(event);
    return nullptr;
  }
  region.awaited = {machine.submit(region.awaited, region.firstCommand), event};
  region.firstCommand = machine.device.commands.size();
  return nullptr;
}

/// Runs `build` as if the host had blocked on the op's timepoint just for it.
static void runAfter(Machine &machine, Value timepoint,
                     function_ref<void()> build) {
  Event *awaited = awaitHere(machine, timepoint);
  llvm::SaveAndRestore blocked(
      machine.blocked, awaited
                           ? machine.timeline.mark({awaited, machine.blocked})
                           : machine.blocked);
  build();
}

static void runAlloca(Machine &machine, AsyncAllocaOp op) {
  Work work(machine, Command::Touch);
  work.unpin();
  work.write(work.createResult(op, machine.getIndex(op.getStorageSize())));
  work.issue();
}

static void runConstant(Machine &machine, AsyncConstantOp op) {
  runAfter(machine, op.getAwaitTimepoint(), [&] {
    Work work(machine, Command::Constant);
    work.unpin();
    Span result = work.createResult(op, machine.getIndex(op.getResultSize()));
    work.write(result);
    setContents(machine, work.command, op.getValue(), result.length);
    work.issue();
  });
}

static void runSplat(Machine &machine, AsyncSplatOp op) {
  runAfter(machine, op.getAwaitTimepoint(), [&] {
    Work work(machine, Command::Fill);
    work.setPattern(op.getValue());
    work.write(work.createResult(op, machine.getIndex(op.getResultSize())));
    work.issue();
  });
}

static void runFill(Machine &machine, AsyncFillOp op) {
  Work work(machine, Command::Fill);
  work.setPattern(op.getValue());
  work.write(getTarget(work, op, op.getTargetLength()));
  work.issue();
}

template <typename Op>
static Command &copyToResult(Machine &machine, Op op, uint64_t offset,
                             uint64_t end) {
  Work work(machine, Command::Copy);
  Datum source = getSource(machine, op);
  work.read(machine.getSpan(source, offset, end - offset));
  work.command.sourceBarrier = source.barrier;
  uint64_t size = machine.getIndex(op.getResultSize());
  if (size != end - offset)
    machine.report(
        Cause::WrongSize, 0, /*changesBytes=*/true,
        formatv("copies {0} bytes to a result of {1}", end - offset, size));
  work.write(work.createResult(op, size));
  work.issue();
  return work.command;
}

static void runClone(Machine &machine, AsyncCloneOp op) {
  copyToResult(machine, op, 0, machine.getIndex(op.getSourceSize()));
}

static void runSlice(Machine &machine, AsyncSliceOp op) {
  copyToResult(machine, op, machine.getIndex(op.getSourceOffset()),
               machine.getIndex(op.getSourceEnd()));
}

static void runTransfer(Machine &machine, AsyncTransferOp op) {
  Command &command =
      copyToResult(machine, op, 0, machine.getIndex(op.getSourceSize()));
  std::array ends = {toPlace(machine, op.getSourceAffinityAttr()),
                     toPlace(machine, op.getTargetAffinityAttr())};
  command.destination = ends[1];
  // It may run at either end, unless it or its region names a third place.
  if (!op.getExecutionAffinityAttr() && llvm::is_contained(ends, command.place))
    llvm::copy(ends, command.allowed);
}

static void runUpdate(Machine &machine, AsyncUpdateOp op) {
  Work work(machine, Command::Copy);
  work.read(
      machine.getSpan(machine.getResource(op.getUpdate(), op.getUpdateSize()),
                      0, machine.getIndex(op.getUpdateSize())));
  work.write(getTarget(work, op, op.getUpdateSize()));
  work.issue();
}

static void runCopy(Machine &machine, AsyncCopyOp op) {
  Work work(machine, Command::Copy);
  work.read(machine.getSpan(getSource(machine, op), op.getSourceOffset(),
                            op.getSourceEnd(), op.getLength()));
  work.write(getTarget(work, op, op.getLength()));
  work.issue();
}

static void runCollective(Machine &machine, AsyncCollectiveOp op) {
  Work work(machine, Command::Collective);
  Span source = machine.getSpan(getSource(machine, op), op.getSourceOffset(),
                                op.getSourceEnd(), op.getSourceLength());
  work.setCollective(op.getOp(), op.getChannel(), op.getElementCount(),
                     op.getParam(), source,
                     getTarget(work, op, op.getTargetLength()));
  work.issue();
}

template <typename Op>
static KernelOperands getOperands(Op op) {
  return {op.getResourceOperandsMutable(), op.getResourceOperandSizes(),
          op.getResourceOperandOffsets(),  op.getResourceOperandEnds(),
          op.getResourceOperandLengths(),  op.getResultSizes()};
}

static void runDispatch(Machine &machine, AsyncDispatchOp op) {
  Work work(machine, Command::Kernel);
  work.setKernel(op.getEntryPoints(), op.getWorkload());
  runKernel(work, getOperands(op), /*isAlwaysValue=*/false);
}

static void runCall(Machine &machine, AsyncCallOp op) {
  Work work(machine, Command::Kernel);
  work.setCallee(op.getCalleeAttr());
  runKernel(work, getOperands(op), /*isAlwaysValue=*/false);
}

static void runBarrier(Machine &machine, AsyncBarrierOp op) {
  machine.set(op, machine.getResource(op.getSource(), op.getSize()));
}

static void runCast(Machine &machine, AsyncCastOp op) {
  Datum resource = getSource(machine, op);
  machine.expectSize(resource, machine.getIndex(op.getResultSize()));
  resource.storage->isCast = true;
  machine.set(op, std::move(resource));
}

/// Records the body of an execute region or a wave, and gives what it yields.
template <typename Op>
static Data recordBody(Machine &machine, Op op) {
  Data captures;
  for (auto [resource, size] :
       llvm::zip(op.getResourceOperands(), op.getResourceOperandSizes()))
    captures.push_back(machine.getResource(resource, size));
  Data yielded = machine.runRegion(op.getBodyRegion(), captures);
  yielded.resize(op.getResults().size());
  auto yield = dyn_cast<YieldOp>(op.getBodyRegion().front().back());
  if (machine.halt || !yield)
    return yielded;
  for (ValueRange sizes : {ValueRange(yield.getResourceOperandSizes()),
                           ValueRange(op.getResultSizes())})
    for (auto [result, size] : llvm::zip(yielded, sizes))
      if (result.storage)
        machine.expectSize(result, machine.getIndex(size));
  return yielded;
}

/// Copies each tied result that the body left elsewhere into its operand.
template <typename Op>
static void honourTies(Machine &machine, Op op, Data &results) {
  if (machine.device.options.ties == Ties::Value)
    return;
  for (auto [number, result] : llvm::enumerate(results)) {
    OpOperand *tied = op.getTiedOperand(number);
    if (!tied || machine.halt || !result.storage)
      continue;
    Value size = op.getResultSizes()[number];
    Datum target = machine.getResource(tied->get(), size);
    if (target.storage == result.storage && target.offset == result.offset)
      continue;
    Command &command = machine.addCommand(Command::Copy, hashName(op));
    uint64_t length = machine.getIndex(size);
    command.reads.push_back(machine.getSpan(result, 0, length));
    command.writes.push_back({machine.getSpan(target, 0, length)});
    result = std::move(target);
  }
}

static void runExecute(Machine &machine, AsyncExecuteOp op) {
  Data results;
  Event *done =
      recordTask(machine, op.getAffinityAttr(), op.getAwaitTimepoint(), [&] {
        results = recordBody(machine, op);
        honourTies(machine, op, results);
      });
  for (Datum &result : results)
    result.event = done;
  machine.set(op.getResults(), results);
  machine.setEvent(op.getResultTimepoint(), done);
}

static void runConcurrent(Machine &machine, AsyncConcurrentOp op) {
  Data results;
  recordGroup(machine, /*isSerial=*/false, [&] {
    Attribute &affinity = machine.recording->affinity;
    llvm::SaveAndRestore placed(affinity,
                                affinity ? affinity : op.getAffinityAttr());
    results = recordBody(machine, op);
  });
  honourTies(machine, op, results);
  machine.set(op.getResults(), results);
}

void addAsyncOps(Semantics &semantics) {
  semantics.add<AsyncAllocaOp, runAlloca>();
  semantics.add<AsyncConstantOp, runConstant>();
  semantics.add<AsyncSplatOp, runSplat>();
  semantics.add<AsyncFillOp, runFill>();
  semantics.add<AsyncCloneOp, runClone>();
  semantics.add<AsyncSliceOp, runSlice>();
  semantics.add<AsyncTransferOp, runTransfer>();
  semantics.add<AsyncUpdateOp, runUpdate>();
  semantics.add<AsyncCopyOp, runCopy>();
  semantics.add<AsyncCollectiveOp, runCollective>();
  semantics.add<AsyncDispatchOp, runDispatch>();
  semantics.add<AsyncCallOp, runCall>();
  semantics.add<AsyncBarrierOp, runBarrier>();
  semantics.add<AsyncCastOp, runCast>();
  semantics.add<AsyncExecuteOp, runExecute>();
  semantics.add<AsyncConcurrentOp, runConcurrent>();
}

} // namespace weir::sim
