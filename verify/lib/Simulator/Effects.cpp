// Calls without a body, and other ops that only the trace can describe.
//
// The outside's answers follow from the names and scalars in the trace. The
// bytes that an effect reads are compared but do not feed its answers, so the
// host need not wait for an asynchronous effect to learn its results.

#include "Simulator/Machine.h"

#include "Dialect/Stream/Stream.h"
#include "Functions/Functions.h"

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
  void findCallOrdering();
  void findOrdering();
  Hash hashOp();
  Event *getCover(const Input &input);
  void access(const Input &input, Command::Kind kind, bool isDeferred);
  void readUntilSignalled();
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

void EffectRunner::findCallOrdering() {
  auto isFence = [](Value value) { return stream::isFence(value.getType()); };
  auto convention = op->getAttrOfType<OpaqueAttr>("hal.abi.convention");
  bool isCoarse =
      convention && convention.getAttrData().contains("<coarse_fences>");
  if (!isCoarse && (op->getNumOperands() < 2 ||
                    !llvm::all_of(op->getOperands().take_back(2), isFence)))
    return;
  SmallVector<Value> fences =
      llvm::filter_to_vector(op->getOperands(), isFence);
  if (auto result = llvm::find_if(op->getResults(), isFence);
      isCoarse && result != op->result_end())
    signal = *result;
  else if (!fences.empty())
    signal = fences.pop_back_val();
  isAsynchronous = static_cast<bool>(signal);
  for (Value fence : fences)
    awaited.push_back(machine.getEvent(fence));
}

void EffectRunner::findOrdering() {
  if (auto timed = dyn_cast<TimelineOpInterface>(op)) {
    isAsynchronous = true;
    signal = stream::getCompletion(op);
    for (OpOperand &operand : timed.getAwaited())
      awaited.push_back(machine.getEvent(operand.get()));
  } else if (isa<CallOpInterface>(op)) {
    findCallOrdering();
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
    return mix(hashName(op), machine.program.hashAttributes(op));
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
    if (Event *event = other.datum.event;
        isEvent(other.type) && event &&
        (!event->isOpen() || llvm::is_contained(awaited, event)) &&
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
    machine.runOnHost(command, effect.event);
}

/// A callee may go on reading until a fence that it is given is reached.
void EffectRunner::readUntilSignalled() {
  for (const Input &fence : inputs) {
    Event *event = fence.datum.event;
    if (!fence.operand || !stream::isFence(fence.type) || !event ||
        !event->isOpen() || event->isReached())
      continue;
    for (const Input &input : inputs) {
      if (!input.operand || !input.datum.storage)
        continue;
      Event *cover = getCover(input);
      Command &command =
          machine.addCommand(Command::Touch, mix(effect.name, input.slot));
      command.effectsBefore = device.trace.size() - 1;
      command.cover = cover;
      command.reads.push_back(input.datum.getSpan());
      machine.runOnHost(command, effect.event);
      command.lastsUntil = event;
    }
  }
}

void EffectRunner::setResults() {
  for (OpResult result : op->getResults()) {
    Hash key = mix(machine.history, 3, result.getResultNumber());
    if (OpOperand *tied = getTiedOperand(result)) {
      Input input = inputs[tied->getOperandNumber()];
      if (input.datum.storage) {
        if (device.options.ties == Ties::Value)
          input.datum = input.datum.isSized ? machine.allocate(input.datum.size)
                                            : machine.invent(input.type, key);
        access(input, Command::Clobber, isAsynchronous);
        input.datum.event = input.datum.barrier = nullptr;
        machine.set(result, std::move(input.datum));
        continue;
      }
    }
    Datum datum =
        result == signal ? Datum() : machine.invent(result.getType(), key);
    // A resource is the function's own, while a buffer is only lent.
    if (datum.storage && !stream::isResource(result))
      machine.getOutsideStorage(key, "a result of '" +
                                         op->getName().getStringRef() + "'");
    if (datum.storage && isAsynchronous) {
      Command &command = machine.addCommand(
          Command::Touch, mix(effect.name, result.getResultNumber()));
      command.writes.push_back({datum.getSpan()});
      datum.storage->isReadOnly = false;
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
    Hash key = mix(machine.history, input.slot);
    machine.timeline.noteAwaited(event);
    machine.share(event, key);
    device.sharedAt[key] = machine.timeline.now();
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
  for (const Input &input : inputs) {
    if (!input.operand)
      continue;
    const Event *event = input.datum.event;
    if (!isEvent(input.type))
      effect.handles.push_back(input.datum.view ? input.datum.view->hash() : 0);
    else if (!isAsynchronous)
      effect.handles.push_back(
          event && event->isOpen() && !event->isReached() ? event->key : 0);
  }
  if (!machine.requireHost())
    return;
  effect.event = machine.timeline.mark(machine.blocked);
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
  // The unscheduled work that made an operand is done once the host has used
  // it.
  for (const Input &input : inputs)
    if (!isAsynchronous && input.operand && input.datum.basis)
      machine.timeline.acquire(input.datum.basis);

  if (!isAsynchronous && isa<CallOpInterface>(op))
    readUntilSignalled();
  // An op that is not even registered may write the buffers that it is given.
  for (const Input &input : inputs)
    if (!op->isRegistered() && input.operand && input.datum.storage &&
        !input.datum.storage->isReadOnly && !stream::isResource(input.operand))
      access(input, Command::Clobber, /*isDeferred=*/false);
  size_t first = device.commands.size();
  observe(/*isDeferred=*/true);
  setResults();

  if (isAsynchronous) {
    awaited.push_back(machine.blocked);
    Event *done = machine.submit(awaited, first);
    if (done)
      device.trace.back().event = done;
    for (Value result : op->getResults()) {
      Datum datum = machine.get(result);
      if (datum.storage || result == signal)
        datum.event = done;
      machine.set(result, std::move(datum));
    }
    if (signal && signal.getDefiningOp() != op)
      machine.signal(machine.getEvent(signal), done, /*isByHost=*/false);
  }
  if (touchesGlobals)
    shareFences();
  machine.timeline.tick();
  if (!touchesGlobals)
    return;
  machine.globalsVersion = machine.history;
  for (const Global *global : machine.program.mutableGlobals) {
    machine.globals.erase(global->name);
    machine.getGlobal(global->name, global->type);
  }
}

/// An effect is taken to leave hidden globals alone, which it need not if it
/// has the name or the address of one.
static void refuseHiddenGlobals(Machine &machine, Operation *op) {
  auto refuse = [&](StringRef name) {
    if (machine.program.isHidden(name) &&
        machine.program.globals.at(name).isMutable)
      machine.giveUp("has no model, and may use the hidden global @" + name);
  };
  forEachUnknownUse(op, refuse);
  for (Value operand : op->getOperands())
    if (auto found =
            machine.addresses.find(hashBits(machine.get(operand).bits));
        found != machine.addresses.end())
      refuse(found->second);
}

void runOpaqueOp(Machine &machine, Operation *op) {
  if (machine.inputs.hidesPrivateGlobals)
    refuseHiddenGlobals(machine, op);
  EffectRunner(machine, op, /*touchesGlobals=*/true).run();
}

void runLocalEffect(Machine &machine, Operation *op) {
  EffectRunner(machine, op, /*touchesGlobals=*/false).run();
}

} // namespace weir::sim
