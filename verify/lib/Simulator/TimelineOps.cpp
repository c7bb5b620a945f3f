// Timepoints and fences.

#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/TimepointOps.h"

namespace weir::sim {

using namespace stream;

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
    machine.setEvent(result, joined);
}

static void runChain(Machine &machine, TimepointChainExternalOp op) {
  if (!llvm::all_of(op.getExternalValues().getTypes(), isEvent))
    return machine.giveUp("signals what is not a fence");
  for (Value fence : op.getExternalValues())
    machine.signal(machine.getEvent(fence),
                   machine.getEvent(op.getAwaitTimepoint()),
                   /*isByHost=*/false);
}

static void runBarrier(Machine &machine, TimepointBarrierOp op) {
  Datum resource = machine.getResource(op.getResource(), op.getResourceSize());
  resource.event = resource.barrier =
      machine.timeline.joinWithHost({resource.event, resource.basis});
  machine.setEvent(op.getResultTimepoint(), resource.event);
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

/// A wait that all later effects and signals must keep.
static void block(Machine &machine, Event *event) {
  machine.wait(event);
  if (event && !machine.halt)
    machine.blocked = machine.timeline.mark({machine.blocked, event});
}

static void runAwait(Machine &machine, TimepointAwaitOp op) {
  Event *event = machine.getEvent(op.getAwaitTimepoint());
  if (op.getSync() || op.getResourceOperands().empty())
    block(machine, event);
  else
    machine.wait(event);
  if (machine.halt)
    return;
  for (auto [operand, size, result] :
       llvm::zip(op.getResourceOperands(), op.getResourceOperandSizes(),
                 op.getResults())) {
    if (Datum unset = machine.get(operand); unset.isUnset) {
      machine.set(result, std::move(unset));
      continue;
    }
    Datum resource = machine.getResource(operand, size);
    if (event && !machine.device.options.contract &&
        resource.storage->isOutside() && !resource.storage->lentUntil)
      learnOutsideWrites(machine, event, resource.getSpan());
    resource.basis = machine.timeline.mark({resource.basis, event});
    machine.set(result, std::move(resource));
  }
}

static void runFenceCreate(Machine &machine, hal::FenceCreateOp op) {
  machine.setEvent(op, machine.timeline.createFence(op));
}

static void runFenceAwait(Machine &machine, hal::FenceAwaitOp op) {
  block(machine, joinAll(machine, op.getFences()));
  machine.waitLimits.insert({machine.hashScalar(op.getTimeoutMillis()), op});
  machine.set(op.getStatus(), Datum(APInt(32, 0)));
}

static void runFenceSignal(Machine &machine, Operation *op) {
  machine.signal(machine.getEvent(op->getOperand(0)), nullptr,
                 /*isByHost=*/true);
  if (isa<hal::FenceFailOp>(op))
    runLocalEffect(machine, op);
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
}

} // namespace weir::sim
