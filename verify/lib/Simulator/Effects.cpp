// Calls without a body, and other ops that only the trace can describe.
//
// The outside's answers follow from the names and scalars in the trace. The
// bytes that an effect reads are compared but do not feed its answers, so the
// host need not wait for an asynchronous effect to learn its results.

#include "Simulator/Machine.h"

#include "Dialect/Stream/Stream.h"

namespace weir::sim {
namespace {

class EffectRunner {
public:
  EffectRunner(Machine &machine, Operation *op, bool touchesGlobals)
      : machine(machine), device(machine.device), op(op),
        touchesGlobals(touchesGlobals) {}

  void run();

private:
  /// An operand, or the value of a mutable global.
  struct Input {
    Datum datum;
    Type type;
    /// Tells it from the effect's other inputs.
    Hash slot;
    Value operand;
  };

  void collectInputs();
  void findOrdering();
  Hash hashOp();
  Event *getCover(const Input &input);
  void access(const Input &input, Command::Kind kind, bool isDeferred);
  void setResults();
  void shareFences();

  Machine &machine;
  Device &device;
  Operation *op;
  bool touchesGlobals;

  SmallVector<Input> inputs;
  Effect effect;
  bool isAsynchronous = false;
  SmallVector<Event *> awaited;
  Value signal;
};

} // namespace

void EffectRunner::collectInputs() {
  // Fences take no slot, as a transformation may add some to wait for.
  size_t values = 0, fences = 0;
  for (Value operand : op->getOperands()) {
    Type type = operand.getType();
    Datum datum = machine.get(operand);
    if (datum.storage)
      datum = machine.getResource(operand, getStatedSize(op, operand));
    inputs.push_back({std::move(datum), type,
                      isEvent(type) ? mix(1, fences++) : mix(2, values++),
                      operand});
  }
  if (touchesGlobals)
    for (const Global *global : machine.program.mutableGlobals)
      inputs.push_back({machine.getGlobal(global->name, global->type),
                        global->type, hashOf(global->name), Value()});
}

void EffectRunner::findOrdering() {
  if (auto timed = dyn_cast<TimelineOpInterface>(op)) {
    isAsynchronous = true;
    signal = stream::getCompletion(op);
    for (OpOperand &operand : timed.getAwaited())
      awaited.push_back(machine.getEvent(operand.get()));
  } else if (auto aware = dyn_cast<TimelineAwareOpInterface>(op)) {
    signal = aware.getSignalFence();
    isAsynchronous = static_cast<bool>(signal);
    for (OpOperand *operand : aware.getWaitFences())
      awaited.push_back(machine.getEvent(operand->get()));
  }
}

Hash EffectRunner::hashOp() {
  Attribute identity;
  if (auto call = dyn_cast<CallOpInterface>(op))
    identity = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  else if (isAsynchronous)
    identity = op->getDiscardableAttrDictionary();
  else
    identity = op->getAttrDictionary();
  return mix(hashName(op), machine.program.hashAttribute(identity));
}

/// What the callee waits for before it touches `input`, which the reference may
/// hand over unfinished.
Event *EffectRunner::getCover(const Input &input) {
  Hash key = mix(machine.history, input.slot);
  const Event *producer = input.datum.event;
  if (device.options.isReference && producer && !producer->isSeenByHost())
    device.learned.fencedOperands.insert(key);
  const Contract &contract =
      device.options.isReference ? device.learned : *device.options.contract;
  if (!isAsynchronous && !contract.fencedOperands.contains(key))
    return nullptr;

  SmallVector<Event *> fences;
  for (const Input &other : inputs)
    if (Event *event = other.datum.event; isEvent(other.type) && event &&
                                          !event->isOpen() &&
                                          !machine.timeline.force(event))
      fences.push_back(event);
  return machine.timeline.joinWithHost(fences);
}

void EffectRunner::access(const Input &input, Command::Kind kind,
                          bool isDeferred) {
  Event *cover = isDeferred ? nullptr : getCover(input);
  Command &command = machine.addCommand(kind, mix(effect.name, input.slot));
  command.effectsBefore = device.trace.size() - 1;
  command.subject = mix(machine.history, input.slot);
  command.cover = cover;
  if (kind == Command::Observe)
    command.reads.push_back(input.datum.getSpan());
  else
    command.writes.push_back({input.datum.getSpan()});
  if (!isDeferred)
    machine.issueOnHost(command);
}

void EffectRunner::setResults() {
  for (OpResult result : op->getResults()) {
    Hash key = mix(machine.history, 3, result.getResultNumber());
    if (OpOperand *tied = getTiedOperand(result)) {
      Input input = inputs[tied->getOperandNumber()];
      if (input.datum.storage) {
        access(input, Command::Clobber, isAsynchronous);
        input.datum.event = input.datum.barrier = nullptr;
        machine.set(result, std::move(input.datum));
        continue;
      }
    }
    Datum datum =
        result == signal ? Datum() : machine.invent(result.getType(), key);
    if (datum.storage && isAsynchronous) {
      Command &command = machine.addCommand(
          Command::Touch, mix(effect.name, result.getResultNumber()));
      command.writes.push_back({datum.getSpan()});
    }
    machine.set(result, std::move(datum));
  }
}

/// The callee may signal any fence that it is given.
void EffectRunner::shareFences() {
  for (const Input &input : inputs) {
    if (!isEvent(input.type) || (isAsynchronous && input.operand))
      continue;
    Event *event = input.datum.event;
    if (event && event->isOpen() && !event->key)
      event->hostClock = machine.timeline.now();
    machine.share(event, mix(machine.history, input.slot));
  }
}

void EffectRunner::run() {
  collectInputs();
  findOrdering();
  effect.op = op;
  effect.name = hashOp();
  for (const Input &input : inputs)
    if (!isEvent(input.type) && !input.datum.storage)
      effect.scalars = mix(effect.scalars, input.slot,
                           machine.hashScalar(input.datum, input.type));
  if (!machine.requireHost())
    return;
  machine.history = mix(machine.history, effect.name, effect.scalars);
  device.trace.push_back(effect);

  // The commands of a task must be adjacent, so those of the host come first.
  auto observe = [&](bool isDeferred) {
    for (const Input &input : inputs)
      if (input.datum.storage &&
          isDeferred == (isAsynchronous && input.operand))
        access(input, Command::Observe, isDeferred);
  };
  observe(/*isDeferred=*/false);
  size_t first = device.commands.size();
  observe(/*isDeferred=*/true);
  setResults();

  if (isAsynchronous) {
    Event *done = machine.submit(awaited, first);
    for (Value result : op->getResults()) {
      Datum datum = machine.get(result);
      if (datum.storage || result == signal)
        datum.event = done;
      machine.set(result, std::move(datum));
    }
    if (signal && signal.getDefiningOp() != op)
      machine.timeline.signal(machine.getEvent(signal), done, op);
  }
  if (!touchesGlobals)
    return;
  shareFences();
  machine.globalsVersion = machine.history;
  for (const Global *global : machine.program.mutableGlobals) {
    machine.globals.erase(global->name);
    machine.getGlobal(global->name, global->type);
  }
}

void runOpaqueOp(Machine &machine, Operation *op) {
  EffectRunner(machine, op, /*touchesGlobals=*/true).run();
}

void runLocalEffect(Machine &machine, Operation *op) {
  EffectRunner(machine, op, /*touchesGlobals=*/false).run();
}

} // namespace weir::sim
