// Streamable ops, and the regions that hold them.

#include "Simulator/Machine.h"

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::sim {

using namespace stream;

static Place toPlace(Machine &machine, Attribute affinity) {
  auto place = [&](auto attribute) {
    return Place{machine.program.hashAttribute(attribute.getDevice()),
                 static_cast<uint64_t>(attribute.getQueues())};
  };
  if (auto device = dyn_cast_if_present<hal::DeviceAffinityAttr>(affinity))
    return place(device);
  if (auto promise = dyn_cast_if_present<hal::DevicePromiseAttr>(affinity))
    return place(promise);
  return {machine.program.hashAttribute(affinity), ~uint64_t(0)};
}

static Command &addWork(Machine &machine, Command::Kind kind, Hash details) {
  Operation *op = machine.current;
  Command &command = machine.addCommand(kind, mix(hashName(op), details));
  command.isDeviceWork = true;
  Attribute affinity =
      machine.recording ? machine.recording->affinity : nullptr;
  if (!affinity)
    affinity = cast<AffinityOpInterface>(op).getPlacement();
  command.place = toPlace(machine, affinity);
  command.allowed[0] = command.allowed[1] = command.place;
  return command;
}

static void writeFresh(Machine &machine, Command &command, Value result,
                       uint64_t size) {
  Datum resource = machine.allocate(size);
  command.writes.push_back({resource.getSpan()});
  command.signature = mix(command.signature, size);
  machine.set(result, std::move(resource));
}

static void writeInPlace(Machine &machine, Command &command, Value result,
                         Datum target, uint64_t offset, uint64_t length) {
  command.writes.push_back(
      {machine.getSpan(target, offset, length),
       machine.device.options.isReference && !machine.program.isUsed(result)});
  command.signature = mix(command.signature, offset, length);
  command.isGuardedByAsserts = true;
  target.event = target.barrier = nullptr;
  machine.set(result, std::move(target));
}

template <typename Op>
static void writeTarget(Machine &machine, Command &command, Op op,
                        Value length) {
  writeInPlace(machine, command, op.getResult(),
               machine.getResource(op.getTarget(), op.getTargetSize()),
               machine.getIndex(op.getTargetOffset()),
               machine.getIndex(length));
  machine.issue(command);
}

template <typename Op>
static Span getSource(Machine &machine, Op op, uint64_t offset,
                      uint64_t length) {
  return machine.getSpan(
      machine.getResource(op.getSource(), op.getSourceSize()), offset, length);
}

/// Holds back what follows, on the host or in the region, until `timepoint`.
static void awaitHere(Machine &machine, Value timepoint) {
  if (!timepoint)
    return;
  Event *event = machine.getEvent(timepoint);
  if (!machine.recording)
    return machine.wait(event);
  Recording &region = *machine.recording;
  region.awaited = {machine.submit(region.awaited, region.firstCommand), event};
  region.firstCommand = machine.device.commands.size();
}

static void runAlloca(Machine &machine, AsyncAllocaOp op) {
  Command &command = addWork(machine, Command::Touch, 0);
  command.allowed[0] = command.allowed[1] = {};
  writeFresh(machine, command, op, machine.getIndex(op.getStorageSize()));
  machine.issue(command);
}

static void runConstant(Machine &machine, AsyncConstantOp op) {
  awaitHere(machine, op.getAwaitTimepoint());
  Hash hash = machine.program.hashAttribute(op.getValue());
  Command &command = addWork(machine, Command::Constant, hash);
  command.allowed[0] = command.allowed[1] = {};
  command.subject = hash;
  command.data = getConstantBytes(op.getValue());
  writeFresh(machine, command, op, machine.getIndex(op.getResultSize()));
  machine.issue(command);
}

static Command &addFill(Machine &machine, Value pattern) {
  auto bytes = toBytes(machine.getBits(pattern));
  // Folds narrow a pattern that repeats, and it is the same work after that.
  ArrayRef<uint8_t> period = bytes;
  while (period.size() > 1 && period.take_front(period.size() / 2) ==
                                  period.drop_front(period.size() / 2))
    period = period.take_front(period.size() / 2);
  Command &command = addWork(machine, Command::Fill, hashOf(period));
  command.data = std::move(bytes);
  return command;
}

static void runSplat(Machine &machine, AsyncSplatOp op) {
  awaitHere(machine, op.getAwaitTimepoint());
  Command &command = addFill(machine, op.getValue());
  writeFresh(machine, command, op, machine.getIndex(op.getResultSize()));
  machine.issue(command);
}

static void runFill(Machine &machine, AsyncFillOp op) {
  writeTarget(machine, addFill(machine, op.getValue()), op,
              op.getTargetLength());
}

template <typename Op>
static Command &copyToFresh(Machine &machine, Op op, uint64_t offset,
                            uint64_t end) {
  Command &command = addWork(machine, Command::Copy, 0);
  // Clones, slices and transfers of the same bytes can replace each other.
  command.signature = 0;
  command.reads.push_back(getSource(machine, op, offset, end - offset));
  writeFresh(machine, command, op, machine.getIndex(op.getResultSize()));
  machine.issue(command);
  return command;
}

static void runClone(Machine &machine, AsyncCloneOp op) {
  copyToFresh(machine, op, 0, machine.getIndex(op.getSourceSize()));
}

static void runSlice(Machine &machine, AsyncSliceOp op) {
  copyToFresh(machine, op, machine.getIndex(op.getSourceOffset()),
              machine.getIndex(op.getSourceEnd()));
}

static void runTransfer(Machine &machine, AsyncTransferOp op) {
  Command &command =
      copyToFresh(machine, op, 0, machine.getIndex(op.getSourceSize()));
  std::array ends = {toPlace(machine, op.getSourceAffinityAttr()),
                     toPlace(machine, op.getTargetAffinityAttr())};
  // It may run at either end, unless it or its region names a third place.
  if (!op.getExecutionAffinityAttr() && llvm::is_contained(ends, command.place))
    llvm::copy(ends, command.allowed);
}

static void runUpdate(Machine &machine, AsyncUpdateOp op) {
  Command &command = addWork(machine, Command::Copy, 0);
  command.reads.push_back(
      machine.getSpan(machine.getResource(op.getUpdate(), op.getUpdateSize()),
                      0, machine.getIndex(op.getUpdateSize())));
  writeTarget(machine, command, op, op.getUpdateSize());
}

static void runCopy(Machine &machine, AsyncCopyOp op) {
  Command &command = addWork(machine, Command::Copy, 0);
  command.reads.push_back(getSource(machine, op,
                                    machine.getIndex(op.getSourceOffset()),
                                    machine.getIndex(op.getLength())));
  writeTarget(machine, command, op, op.getLength());
}

static void runCollective(Machine &machine, AsyncCollectiveOp op) {
  Command &command =
      addWork(machine, Command::Collective,
              mix(machine.program.hashAttribute(op.getOp()),
                  machine.getIndex(op.getElementCount()),
                  op.getParam() ? machine.hashScalar(op.getParam()) : 0));
  command.subject = machine.hashScalar(op.getChannel());
  command.reads.push_back(getSource(machine, op,
                                    machine.getIndex(op.getSourceOffset()),
                                    machine.getIndex(op.getSourceLength())));
  Hash signature = command.signature;
  writeInPlace(machine, command, op,
               machine.getResource(op.getTarget(), op.getTargetSize()),
               machine.getIndex(op.getTargetOffset()),
               machine.getIndex(op.getTargetLength()));
  // Folding a subview into the op changes its offsets, but not what it does.
  command.signature = signature;
  machine.issue(command);
}

template <typename Op>
static void runKernel(Machine &machine, Op op, Hash callee) {
  Command &command = addWork(machine, Command::Kernel, callee);
  command.isGuardedByAsserts = true;
  Hash signature = command.signature;
  struct Range {
    Datum resource;
    uint64_t offset, length;
  };
  llvm::SmallDenseMap<OpOperand *, Range> ranges;
  for (OpOperand &operand : op.getResourceOperandsMutable()) {
    if (!isResource(operand.get())) {
      signature = mix(signature, machine.hashScalar(operand.get()));
      continue;
    }
    size_t number = command.reads.size();
    Range range = {machine.getResource(operand.get(),
                                       op.getResourceOperandSizes()[number]),
                   machine.getIndex(op.getResourceOperandOffsets()[number]),
                   machine.getIndex(op.getResourceOperandLengths()[number])};
    command.reads.push_back(
        machine.getSpan(range.resource, range.offset, range.length));
    signature = mix(signature, range.length);
    ranges.try_emplace(&operand, std::move(range));
  }

  SmallVector<OpResult> scalars;
  for (OpResult result : op->getResults()) {
    auto tied = ranges.find(op.getTiedOperand(result.getResultNumber()));
    if (!isResource(result))
      scalars.push_back(result);
    else if (tied != ranges.end())
      writeInPlace(machine, command, result, tied->second.resource,
                   tied->second.offset, tied->second.length);
    else
      writeFresh(machine, command, result,
                 machine.getIndex(op.getResultSizes()[command.writes.size()]));
  }
  // The bytes of a result depend neither on where they go nor on ties.
  command.signature = signature;
  if (scalars.empty())
    return machine.issue(command);
  machine.issueOnHost(command);
  for (OpResult result : scalars)
    machine.set(result, machine.invent(result.getType(),
                                       mix(command.fingerprint,
                                           result.getResultNumber())));
}

static void runDispatch(Machine &machine, AsyncDispatchOp op) {
  Hash callee = machine.program.hashAttribute(op.getEntryPoints());
  for (Value extent : op.getWorkload())
    callee = mix(callee, machine.getIndex(extent));
  runKernel(machine, op, mix(callee, op.getWorkload().size()));
}

static void runCall(Machine &machine, AsyncCallOp op) {
  runKernel(machine, op, machine.program.hashAttribute(op.getCalleeAttr()));
}

static void runSubview(Machine &machine, ResourceSubviewOp op) {
  Datum view = machine.getResource(op.getSource(), op.getSourceSize());
  Span span = machine.getSpan(view, machine.getIndex(op.getSourceOffset()),
                              machine.getIndex(op.getResultSize()));
  view.offset = span.offset;
  view.size = span.length;
  view.isSized = true;
  machine.set(op, std::move(view));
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
  return yielded;
}

/// Copies each tied result that the body left elsewhere into its operand.
template <typename Op>
static void honourTies(Machine &machine, Op op, Data &results) {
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
  if (!machine.requireHost())
    return;
  ++machine.cost.partitions;
  machine.recording = Recording{op,
                                op.getAffinityAttr(),
                                {machine.getEvent(op.getAwaitTimepoint())},
                                machine.device.commands.size()};
  Data results = recordBody(machine, op);
  honourTies(machine, op, results);
  Datum done;
  done.event = machine.submit(machine.recording->awaited,
                              machine.recording->firstCommand);
  machine.recording.reset();
  for (Datum &result : results)
    result.event = done.event;
  machine.set(op.getResults(), results);
  machine.set(op.getResultTimepoint(), done);
}

static void runConcurrent(Machine &machine, AsyncConcurrentOp op) {
  if (!machine.recording)
    return machine.stop(Halt::Unsupported, "is outside any execute region");
  Recording &region = *machine.recording;
  Data results;
  {
    llvm::SaveAndRestore inWave(
        region.wave, region.wave ? region.wave : ++machine.deviceSteps);
    llvm::SaveAndRestore placed(region.affinity, region.affinity
                                                     ? region.affinity
                                                     : op.getAffinityAttr());
    results = recordBody(machine, op);
  }
  honourTies(machine, op, results);
  machine.set(op.getResults(), results);
}

void addDeviceOps(Semantics &semantics) {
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
  semantics.add<ResourceSubviewOp, runSubview>();
  semantics.add<AsyncExecuteOp, runExecute>();
  semantics.add<AsyncConcurrentOp, runConcurrent>();
  semantics.addAll<passOn, AsyncBarrierOp, AsyncCastOp>();
}

} // namespace weir::sim
