#include "Simulator/Machine.h"
#include "Functions/TensorOps.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Util/UtilOps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::sim {

/// Regions and calls together. It keeps recursion within the stack.
static constexpr unsigned kDeepestNesting = 1200;
/// In the units of `Device::isOutOfTime`.
static constexpr uint64_t kWorkOfAnOp = 512;

static const Semantics &getSemantics() {
  static const Semantics semantics = [] {
    Semantics all;
    for (auto add :
         {addAsyncOps, addCmdOps, addControlOps, addHostOps, addParameterOps,
          addResourceOps, addScalarOps, addTensorOps, addTimelineOps})
      add(all);
    return all;
  }();
  return semantics;
}

Machine::Machine(Program &program, const Inputs &inputs,
                 const RunOptions &options)
    : program(program), inputs(inputs), device(options, inputs) {}

void Machine::runInitializers() {
  bool areChecked = !inputs.runsInitializers || inputs.hidesPrivateGlobals;
  for (FunctionOpInterface function : inputs.runsInitializers
                                          ? program.initializers
                                          : program.addedInitializers) {
    llvm::SaveAndRestore<Operation *> running(
        initializer, areChecked ? &*function : nullptr);
    call(function, {});
  }
  // What they assign is no work of the function, but it is of the module.
  if (!inputs.hidesPrivateGlobals)
    for (auto &[name, global] : globals)
      global.isStored = false;
}

void Machine::run() {
  current = program.function;
  Data arguments = bindInputs();
  runInitializers();
  // With hidden globals, any initializer stands for the loading of the module:
  // passes combine them, so they cannot be paired.
  if (!inputs.hidesPrivateGlobals ||
      !isa<util::InitializerOp>(program.function)) {
    if (inputs.hidesPrivateGlobals)
      runEarlierCalls();
    transients.clear();
    if (!halt)
      results = call(program.function, arguments);
  }
  if (!halt)
    finish();
  else if (isAborted())
    timeline.drain();
  if (device.isOutOfTime(0))
    halt = {Halt::Unsupported, "the run is past the limit of time", {}};
  else if (device.footprint.isPastLimit())
    halt = {Halt::Unsupported,
            "the run is past the limit of 1 GiB of materialised bytes",
            {}};
  for (auto [key, fence] : device.sharedFences)
    if (!fence || !fence->isOpen())
      device.learned.signalled.insert(key);
}

void Machine::checkLeaving(const Datum &datum, const Twine &name) {
  if (datum.storage && datum.storage->release)
    device.report(Cause::FreedStorageLeaves, hashOf(name.str()),
                  /*changesBytes=*/true, datum.storage->release->op, returnOp,
                  [&] { return (name + " is storage that is freed").str(); });
}

Event *Machine::handOut(const Datum &datum, Type type, Hash key) {
  if (datum.isPoison)
    stop(Cause::UndefinedOperation, "lets a poison value out");
  if (!isEvent(type))
    return nullptr;
  if (datum.event && datum.event->isOpen() && !datum.event->key)
    share(datum.event, mix(key, 0));
  // What leaves is only looked at after the return, so it follows the host.
  Event *exit = timeline.joinWithHost({datum.event, blocked});
  timeline.noteAwaited(exit);
  return device.sharedFences[key] = exit;
}

void Machine::finish() {
  current = returnOp;
  returned = timeline.mark(blocked);
  noteCarriedState();
  SmallVector<Event *> leaving;
  auto leave = [&](const Datum &datum, Type type, Hash key) {
    if (Event *exit = handOut(datum, type, key))
      leaving.push_back(exit);
  };
  for (auto [position, type] :
       llvm::enumerate(program.function.getResultTypes()))
    leave(results[position], type, getResultKey(position));
  for (auto &[name, global] : globals)
    // A timepoint that an initializer has stored goes on guarding its work.
    if ((global.isStored ||
         (inputs.runsInitializers && isEvent(global.type))) &&
        !program.isHidden(name))
      leave(global.datum, global.type, getFinalKey(name));

  Event *stuck = timeline.drain();
  for (Event *event : leaving)
    stuck = stuck ? stuck : timeline.force(event);
  if (stuck)
    return reportDeadlock(stuck, nullptr);
  for (auto [position, result] : llvm::enumerate(results))
    checkLeaving(result, "result " + Twine(position));
  for (auto &[name, result] : past.results)
    checkLeaving(result.datum, name);
  for (auto &[name, global] : globals)
    if (!program.isHidden(name))
      checkLeaving(global.datum, "@" + name);
}

static std::string describe(Operation *op, const Twine &message) {
  return ("'" + op->getName().getStringRef() + "' " + message).str();
}

void Machine::stop(Cause cause, const Twine &message) {
  if (!halt)
    halt = {Halt::Faulty, describe(current, message), {current}, cause};
}

void Machine::giveUp(const Twine &message) {
  if (!halt)
    halt = {Halt::Unsupported, describe(current, message), {current}};
}

void Machine::failAssert() {
  if (halt)
    return;
  halt = {Halt::FailedAssert, describe(current, "fails"), {current}};
  returnOp = current;
}

void Machine::report(Cause cause, Hash key, bool changesBytes,
                     const Twine &message) {
  if (!halt)
    device.report(cause, key, changesBytes, current, nullptr,
                  [&] { return describe(current, message); });
}

void Machine::reportDeadlock(Event *stuck, Operation *waiter) {
  if (halt)
    return;
  halt = {Halt::Faulty,
          formatv("deadlock: {0} waits for {1}",
                  waiter ? "the host" : "submitted work",
                  !stuck->isOpen() ? "work that waits for itself"
                  : waiter ? "a fence that nothing has signalled by then"
                           : "a fence that nothing signals"),
          {},
          Cause::Deadlock};
  SetVector<Operation *> ops;
  ops.insert(waiter);
  for (Event *next : stuck->successors)
    ops.insert(next->op);
  ops.insert(stuck->op);
  ops.remove(nullptr);
  halt->ops.assign(ops.begin(), ops.end());
}

Data Machine::call(FunctionOpInterface function, ArrayRef<Datum> arguments) {
  DenseMap<Value, Datum> values(32);
  llvm::SaveAndRestore inCallee(frame, &values);
  return runRegion(function.getFunctionBody(), arguments);
}

static unsigned chooseSuccessor(Machine &machine, Operation *op) {
  if (auto branch = dyn_cast<cf::CondBranchOp>(op))
    return machine.getBits(branch.getCondition()).isZero();
  if (auto branch = dyn_cast<cf::SwitchOp>(op)) {
    APInt flag = machine.getBits(branch.getFlag());
    if (DenseIntElementsAttr cases = branch.getCaseValuesAttr())
      for (auto [number, value] : llvm::enumerate(cases.getValues<APInt>()))
        if (APInt::isSameValue(value, flag))
          return number + 1;
  } else if (!isa<cf::BranchOp>(op)) {
    machine.giveUp("has no model");
  }
  return 0;
}

Data Machine::runRegion(Region &region, ArrayRef<Datum> arguments) {
  if (region.empty())
    return {};
  llvm::SaveAndRestore nested(depth, depth + 1);
  llvm::SaveAndRestore parent(current);
  if (depth > kDeepestNesting)
    giveUp("is nested in too many calls and regions");
  Block *block = &region.front();
  set(block->getArguments(), arguments);
  while (!halt) {
    for (Operation &op : *block) {
      current = &op;
      if (++steps > inputs.maxSteps)
        giveUp("is past the limit of " + Twine(inputs.maxSteps) + " steps");
      else if (device.isOutOfTime(kWorkOfAnOp))
        giveUp("is past the limit of time");
      else if (device.footprint.isPastLimit())
        giveUp("is past the limit of memory");
      else if (&op != &block->back())
        runOp(&op);
      if (halt)
        return {};
    }
    Operation *last = current;
    if (last->getNumSuccessors()) {
      unsigned successor = chooseSuccessor(*this, last);
      if (halt)
        break;
      block = last->getSuccessor(successor);
      set(block->getArguments(), get(cast<BranchOpInterface>(last)
                                         .getSuccessorOperands(successor)
                                         .getForwardedOperands()));
    } else if (block->empty() || !last->isRegistered()) {
      giveUp("has no model");
    } else if (last->getName().getStringRef().ends_with(".unreachable")) {
      stop(Cause::UndefinedOperation, "is reached");
    } else {
      returnOp = last;
      return get(last->getOperands());
    }
  }
  return {};
}

void Machine::runOp(Operation *op) {
  Handler handler = getSemantics().find(op);
  (handler ? handler : runOtherOp)(*this, op);
  if (device.options.tracksTransients)
    spreadMadeUp(op);
}

void Machine::spreadMadeUp(Operation *op) {
  // A region hands on the values themselves.
  if (halt || op->getNumRegions() ||
      llvm::none_of(op->getOperands(), [&](Value operand) {
        return frame->lookup(operand).isMadeUp;
      }))
    return;
  for (Value result : op->getResults())
    if (auto found = frame->find(result); found != frame->end())
      found->second.isMadeUp = true;
}

/// Such a command buffer is the hash of all that was recorded in it.
static void runRecording(Machine &machine, Operation *op, Value commandBuffer) {
  Hash hash = mix(hashName(op), machine.program.hashAttributes(op));
  for (Value operand : op->getOperands())
    hash = mix(hash, machine.hashScalar(operand));
  machine.set(commandBuffer, Datum(APInt(64, hash | 1)));
}

void runOtherOp(Machine &machine, Operation *op) {
  if (runAddressOp(machine, op))
    return;
  if (TensorOp kind = classifyTensorOp(op); kind == TensorOp::Pure)
    runPureOp(machine, op);
  else if (kind == TensorOp::Effect)
    runLocalEffect(machine, op);
  else if (op->getName().getStringRef().starts_with("memref.") ||
           op->getNumRegions())
    machine.giveUp("has no model");
  else if (Value commandBuffer = hal::getPrivateRecording(op))
    runRecording(machine, op, commandBuffer);
  else if (isMemoryEffectFree(op))
    runPureOp(machine, op);
  else
    runOpaqueOp(machine, op);
}

void passOn(Machine &machine, Operation *op) {
  for (OpResult result : op->getResults())
    machine.set(result, machine.get(op->getOperand(result.getResultNumber())));
}

Datum Machine::get(Value value) {
  if (auto found = frame->find(value); found != frame->end())
    return found->second;
  stop(Cause::UndefinedOperation, "uses a value before it is defined");
  return Datum(APInt(getWidth(value.getType()), 0));
}

Data Machine::get(ValueRange values) {
  Data data;
  for (Value value : values)
    data.push_back(get(value));
  return data;
}

void Machine::set(Value value, Datum datum) {
  frame->insert_or_assign(value, std::move(datum));
}

void Machine::set(ValueRange values, ArrayRef<Datum> data) {
  for (auto [value, datum] : llvm::zip(values, data))
    set(value, datum);
}

APInt Machine::getBits(Value value) {
  Datum datum = get(value);
  if (datum.isPoison)
    stop(Cause::UndefinedOperation, "uses a poison value");
  return std::move(datum.bits);
}

Hash Machine::hashScalar(const Datum &datum, Type type) {
  if (datum.isPoison)
    stop(Cause::UndefinedOperation, "uses a poison value");
  if (datum.storage && datum.storage->isOutside())
    return datum.storage->key;
  return hashBits(canonicalize(datum.bits, type));
}

Command &Machine::addCommand(Command::Kind kind, Hash signature) {
  Command &command = device.commands.emplace_back();
  command.kind = kind;
  command.op = current;
  command.signature = signature;
  command.effectsBefore = device.trace.size();
  command.commandsBefore = device.commands.size() - 1;
  command.group = recording ? recording->group : nullptr;
  command.step = recording && recording->wave ? recording->wave : ++deviceSteps;
  if (device.options.measure)
    for (Value operand : current->getOperands())
      if (const Command *source = get(operand).source)
        command.sources.push_back(source);
  return command;
}

void Machine::runOnHost(Command &command, Event *mark) {
  command.mark = mark;
  if (requireHost())
    device.runOnHost(command);
}

void Machine::addBases(SmallVectorImpl<Event *> &events, unsigned first) {
  if (blocked)
    events.push_back(blocked);
  for (Value operand : current->getOperands().drop_front(first))
    if (isStorage(operand.getType()))
      if (Event *basis = get(operand).basis)
        events.push_back(basis);
}

void Machine::setEvent(Value value, Event *event) {
  Datum datum;
  datum.event = event;
  set(value, std::move(datum));
}

bool Machine::requireHost() {
  if (recording)
    giveUp("has no model inside an execute region");
  return !halt;
}

Event *Machine::submit(ArrayRef<Event *> awaited, size_t firstCommand) {
  if (halt)
    return nullptr;
  uint64_t length = 0, lastStep = 0;
  for (const Command &command : llvm::drop_begin(device.commands, firstCommand))
    if (command.isDeviceWork)
      length += std::exchange(lastStep, command.step) != command.step;
  return timeline.submit(recording ? recording->op : current, awaited,
                         firstCommand, device.commands.size(), length);
}

void Machine::wait(Event *event) {
  if (!requireHost())
    return;
  if (Event *stuck = timeline.force(event))
    return reportDeadlock(stuck, current);
  ++cost.hostWaits;
  cost.needlessWaits += !timeline.acquire(event);
}

void Machine::signal(Event *fence, Event *after, bool isByHost) {
  if (!requireHost() || !fence || !fence->isOpen())
    return;
  if (fence->key)
    device.signals.insert({fence->key, {current, history, isByHost}});
  timeline.signal(fence, blocked ? timeline.join({after, blocked}) : after,
                  current);
}

void Machine::share(Event *event, Hash key) {
  device.sharedFences[key] = event;
  if (!event || event->kind != Event::Fence || event->key)
    return;
  const Contract *contract = device.options.contract;
  event->key = key;
  event->knownSince = device.trace.size();
  event->outsideMaySignal = !contract || !contract->signalled.contains(key);
}

} // namespace weir::sim
