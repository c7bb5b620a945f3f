// Timepoints, fences, and the ops that the host starts without a region.

#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TimepointOps.h"

namespace weir::sim {

using namespace stream;

static void setEvent(Machine &machine, Value value, Event *event) {
  Datum datum;
  datum.event = event;
  machine.set(value, std::move(datum));
}

static Event *joinAll(Machine &machine, ValueRange values) {
  return machine.timeline.join(llvm::map_to_vector(
      values, [&](Value value) { return machine.getEvent(value); }));
}

static void runJoin(Machine &machine, Operation *op) {
  // An object of another type, such as a semaphore, is waited for by identity.
  SmallVector<Event *> events;
  Hash foreign = 0;
  for (Value operand : op->getOperands()) {
    if (isEvent(operand.getType()) || machine.getEvent(operand))
      events.push_back(machine.getEvent(operand));
    else
      foreign = mix(foreign, machine.hashScalar(operand));
  }
  if (foreign)
    events.push_back(machine.invent(op->getResult(0).getType(), foreign).event);
  Event *joined = machine.timeline.join(events);
  for (Value result : op->getResults())
    setEvent(machine, result, joined);
}

static void runChain(Machine &machine, TimepointChainExternalOp op) {
  if (!llvm::all_of(op.getExternalValues().getTypes(), isEvent))
    return machine.stop(Halt::Unsupported, "signals what is not a fence");
  if (machine.requireHost())
    for (Value fence : op.getExternalValues())
      machine.timeline.signal(machine.getEvent(fence),
                              machine.getEvent(op.getAwaitTimepoint()), op);
}

static void runBarrier(Machine &machine, TimepointBarrierOp op) {
  Datum resource = machine.getResource(op.getResource(), op.getResourceSize());
  resource.event = resource.barrier =
      machine.timeline.joinWithHost(resource.event);
  setEvent(machine, op.getResultTimepoint(), resource.event);
  machine.set(op.getResult(), std::move(resource));
}

/// Notes that the outside writes `span` until the fences that `awaited` joins.
static void learnOutsideWrites(Machine &machine, Event *awaited, Span span) {
  SetVector<Event *> work;
  work.insert(awaited);
  for (size_t next = 0; next < work.size(); ++next) {
    Event *event = work[next];
    if (!event->followsOutside)
      continue;
    work.insert_range(event->predecessors);
    if (!event->outsideSignalled)
      continue;
    auto &writes = machine.device.learned.outsideWrites[span.storage->key];
    OutsideWrite write = {event->key, event->knownSince, span.offset,
                          span.length, machine.current};
    if (!llvm::is_contained(writes, write))
      writes.push_back(write);
  }
}

/// A wait that names no storage may be for any argument not yet touched.
static void waitForAnyStorage(Machine &machine, Event *event) {
  machine.wait(event);
  if (event && !machine.device.options.contract)
    for (Storage *storage : machine.argumentStorage)
      if (!storage->isTouched() && !machine.isAliased(storage->key))
        learnOutsideWrites(machine, event, {storage, 0, kUnbounded});
}

static void runAwait(Machine &machine, TimepointAwaitOp op) {
  Event *event = machine.getEvent(op.getAwaitTimepoint());
  if (op.getResourceOperands().empty())
    return waitForAnyStorage(machine, event);
  machine.wait(event);
  for (auto [operand, size, result] :
       llvm::zip(op.getResourceOperands(), op.getResourceOperandSizes(),
                 op.getResults())) {
    Datum resource = machine.getResource(operand, size);
    if (event && !machine.device.options.contract &&
        resource.storage->isOutside())
      learnOutsideWrites(machine, event, resource.getSpan());
    machine.set(result, std::move(resource));
  }
}

static void runFenceCreate(Machine &machine, hal::FenceCreateOp op) {
  setEvent(machine, op, machine.timeline.createFence(op));
}

static void runFenceAwait(Machine &machine, hal::FenceAwaitOp op) {
  waitForAnyStorage(machine, joinAll(machine, op.getFences()));
  machine.set(op.getStatus(), Datum(APInt(32, 0)));
}

static void runFenceSignal(Machine &machine, Operation *op) {
  if (machine.requireHost())
    machine.timeline.signal(machine.getEvent(op->getOperand(0)), nullptr, op);
  if (isa<hal::FenceFailOp>(op))
    runLocalEffect(machine, op);
}

/// Submits the commands from `first` on as the work of the current op. Its
/// resource results must be set already.
static void submitOp(Machine &machine, Value awaited, size_t first) {
  if (!machine.requireHost())
    return;
  Event *done = machine.submit(machine.getEvent(awaited), first);
  for (Value result : machine.current->getResults()) {
    Datum datum = isResource(result) ? machine.get(result) : Datum();
    datum.event = done;
    datum.barrier = nullptr;
    machine.set(result, std::move(datum));
  }
}

/// Allocating and freeing both conflict with any other access.
static void touch(Machine &machine, const Datum &resource, Value awaited) {
  size_t first = machine.device.commands.size();
  machine.addCommand(Command::Touch, hashName(machine.current))
      .writes.push_back({resource.getSpan()});
  submitOp(machine, awaited, first);
}

static void runAlloca(Machine &machine, ResourceAllocaOp op) {
  Datum resource = machine.allocate(machine.getIndex(op.getStorageSize()));
  machine.set(op.getResult(), resource);
  touch(machine, resource, op.getAwaitTimepoint());
}

static void runDealloca(Machine &machine, ResourceDeallocaOp op) {
  touch(machine, machine.getResource(op.getResource(), op.getResourceSize()),
        op.getAwaitTimepoint());
}

static void runTransients(Machine &machine, ResourceTransientsOp op) {
  machine.set(op.getResult(), machine.get(op.getResource()));
  setEvent(machine, op.getResultTimepoint(),
           machine.getEvent(op.getAwaitTimepoint()));
}

static void runConstants(Machine &machine, ResourceConstantsOp op) {
  size_t first = machine.device.commands.size();
  for (auto [value, size, result] :
       llvm::zip(op.getValues(), op.getResultSizes(), op.getResults())) {
    Hash hash = machine.program.hashAttribute(value);
    Command &command = machine.addCommand(Command::Constant, hash);
    Datum resource = machine.allocate(machine.getIndex(size));
    command.subject = hash;
    command.data = getConstantBytes(value);
    command.writes.push_back({resource.getSpan()});
    machine.set(result, std::move(resource));
  }
  submitOp(machine, nullptr, first);
}

static Hash hashParameterName(Machine &machine, Value buffer) {
  if (!buffer)
    return 0;
  Datum name = machine.get(buffer);
  return name.isSized ? hashOf(name.getSpan().getBytes())
                      : machine.hashScalar(buffer);
}

namespace {
/// One range that moves between a resource and a parameter.
struct Piece {
  Value key, parameterOffset, resourceOffset, length;
};
enum class Direction : uint8_t { FromParameter, ToParameter };
} // namespace

static void movePieces(Machine &machine, Direction direction, Value scope,
                       const Datum &resource, ArrayRef<Piece> pieces,
                       Value awaited) {
  size_t first = machine.device.commands.size();
  Value result = machine.current->getResult(0);
  for (const Piece &piece : pieces) {
    Hash key = mix(0x9a7a, hashParameterName(machine, scope),
                   hashParameterName(machine, piece.key));
    uint64_t length = machine.getIndex(piece.length);
    Span near = machine.getSpan(
        resource,
        piece.resourceOffset ? machine.getIndex(piece.resourceOffset) : 0,
        length);
    Span far = {machine.getOutsideStorage(key, "a parameter"),
                machine.getIndex(piece.parameterOffset), length};
    machine.extend(*far.storage, llvm::SaturatingAdd(far.offset, length));
    bool isRead = direction == Direction::FromParameter;
    Command &command =
        machine.addCommand(Command::Copy, mix(key, isRead, far.offset, length));
    command.reads.push_back(isRead ? far : near);
    command.writes.push_back(
        {isRead ? near : far, isRead && machine.device.options.isReference &&
                                  !machine.program.isUsed(result)});
  }
  machine.set(result, resource);
  submitOp(machine, awaited, first);
}

static SmallVector<Piece> zipPieces(ValueRange keys,
                                    ValueRange parameterOffsets,
                                    ValueRange offsets, ValueRange lengths) {
  SmallVector<Piece> pieces;
  for (auto [key, parameterOffset, offset, length] :
       llvm::zip(keys, parameterOffsets, offsets, lengths))
    pieces.push_back({key, parameterOffset, offset, length});
  return pieces;
}

static void runLoad(Machine &machine, AsyncParameterLoadOp op) {
  movePieces(machine, Direction::FromParameter, op.getSourceScope(),
             machine.allocate(machine.getIndex(op.getResultSize())),
             Piece{op.getSourceKey(), op.getSourceOffset(), nullptr,
                   op.getResultSize()},
             op.getAwaitTimepoint());
}

static void runRead(Machine &machine, AsyncParameterReadOp op) {
  movePieces(machine, Direction::FromParameter, op.getSourceScope(),
             machine.getResource(op.getTarget(), op.getTargetSize()),
             Piece{op.getSourceKey(), op.getSourceOffset(),
                   op.getTargetOffset(), op.getTargetLength()},
             op.getAwaitTimepoint());
}

static void runWrite(Machine &machine, AsyncParameterWriteOp op) {
  movePieces(machine, Direction::ToParameter, op.getTargetScope(),
             machine.getResource(op.getSource(), op.getSourceSize()),
             Piece{op.getTargetKey(), op.getTargetOffset(),
                   op.getSourceOffset(), op.getSourceLength()},
             op.getAwaitTimepoint());
}

static void runGather(Machine &machine, AsyncParameterGatherOp op) {
  movePieces(machine, Direction::FromParameter, op.getSourceScope(),
             machine.getResource(op.getTarget(), op.getTargetSize()),
             zipPieces(op.getSourceKeys(), op.getSourceOffsets(),
                       op.getTargetOffsets(), op.getTargetLengths()),
             op.getAwaitTimepoint());
}

static void runScatter(Machine &machine, AsyncParameterScatterOp op) {
  movePieces(machine, Direction::ToParameter, op.getTargetScope(),
             machine.getResource(op.getSource(), op.getSourceSize()),
             zipPieces(op.getTargetKeys(), op.getTargetOffsets(),
                       op.getSourceOffsets(), op.getSourceLengths()),
             op.getAwaitTimepoint());
}

void addTimelineOps(Semantics &semantics) {
  semantics.addAll<runJoin, TimepointImmediateOp, TimepointImportOp,
                   TimepointExportOp, TimepointJoinOp, hal::FenceJoinOp>();
  semantics.add<TimepointChainExternalOp, runChain>();
  semantics.add<TimepointBarrierOp, runBarrier>();
  semantics.add<TimepointAwaitOp, runAwait>();
  semantics.add<hal::FenceCreateOp, runFenceCreate>();
  semantics.add<hal::FenceAwaitOp, runFenceAwait>();
  semantics.addAll<runFenceSignal, hal::FenceSignalOp, hal::FenceFailOp>();
  semantics.addAll<runLocalEffect, hal::FenceQueryOp, TestTimelineOp,
                   TestTimelineAwareOp>();
  semantics.add<ResourceAllocaOp, runAlloca>();
  semantics.add<ResourceDeallocaOp, runDealloca>();
  semantics.add<ResourceTransientsOp, runTransients>();
  semantics.add<ResourceConstantsOp, runConstants>();
  semantics.add<AsyncParameterLoadOp, runLoad>();
  semantics.add<AsyncParameterReadOp, runRead>();
  semantics.add<AsyncParameterWriteOp, runWrite>();
  semantics.add<AsyncParameterGatherOp, runGather>();
  semantics.add<AsyncParameterScatterOp, runScatter>();
}

} // namespace weir::sim
