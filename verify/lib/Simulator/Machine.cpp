#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::sim {

/// Regions and calls together. It keeps recursion within the stack.
static constexpr unsigned kDeepestNesting = 1200;
static constexpr uint64_t kMostBytes = uint64_t(1) << 30;

static const Semantics &getSemantics() {
  static const Semantics semantics = [] {
    Semantics all;
    for (auto add : {addControlOps, addDeviceOps, addHostOps, addScalarOps,
                     addTimelineOps})
      add(all);
    return all;
  }();
  return semantics;
}

Machine::Machine(Program &program, const Inputs &inputs,
                 const RunOptions &options)
    : program(program), inputs(inputs), device(options, inputs.seed) {}

void Machine::run() {
  current = program.function;
  Data arguments = bindInputs();
  for (FunctionOpInterface added : program.addedInitializers) {
    llvm::SaveAndRestore<Operation *> running(initializer, added);
    call(added, {});
  }
  // The reference has none of the globals that they assign.
  for (auto &[name, global] : globals)
    global.isStored = false;
  if (!halt)
    results = call(program.function, arguments);
  if (!halt)
    finish();
  for (auto [key, fence] : device.sharedFences)
    if (!fence || !fence->isOpen())
      device.learned.signalled.insert(key);
}

void Machine::finish() {
  current = returnOp;
  // What leaves is only looked at after the return, so it follows the host.
  SmallVector<Event *> leaving;
  auto leave = [&](const Datum &datum, Type type, Hash key) {
    if (datum.isPoison)
      stop(Halt::Undefined, "lets a poison value out");
    if (!isEvent(type))
      return;
    if (datum.event && datum.event->isOpen() && !datum.event->key)
      share(datum.event, mix(key, 0));
    leaving.push_back(timeline.joinWithHost(datum.event));
    device.sharedFences[key] = leaving.back();
  };
  for (auto [position, type] :
       llvm::enumerate(program.function.getResultTypes()))
    leave(results[position], type, getResultKey(position));
  for (auto &[name, global] : globals)
    if (global.isStored)
      leave(global.datum, global.type, getFinalKey(name));

  Event *stuck = timeline.drain();
  for (Event *event : leaving)
    stuck = stuck ? stuck : timeline.force(event);
  if (stuck)
    reportDeadlock(stuck, nullptr);
}

void Machine::stop(Halt::Kind kind, const Twine &message) {
  if (!halt)
    halt = {kind,
            ("'" + current->getName().getStringRef() + "' " + message).str(),
            {current}};
}

void Machine::reportDeadlock(Event *stuck, Operation *waiter) {
  if (halt)
    return;
  halt = {Halt::Deadlock,
          formatv("deadlock: {0} waits for {1}",
                  waiter ? "the host" : "submitted work",
                  !stuck->isOpen() ? "work that waits for itself"
                  : waiter ? "a fence that nothing has signalled by then"
                           : "a fence that nothing signals"),
          {}};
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
    machine.stop(Halt::Unsupported, "has no model");
  }
  return 0;
}

Data Machine::runRegion(Region &region, ArrayRef<Datum> arguments) {
  if (region.empty())
    return {};
  llvm::SaveAndRestore nested(depth, depth + 1);
  llvm::SaveAndRestore parent(current);
  if (depth > kDeepestNesting)
    stop(Halt::Unsupported, "is nested in too many calls and regions");
  Block *block = &region.front();
  set(block->getArguments(), arguments);
  while (!halt) {
    for (Operation &op : *block) {
      current = &op;
      if (++steps > inputs.maxSteps)
        stop(Halt::Unsupported,
             "is past the limit of " + Twine(inputs.maxSteps) + " steps");
      else if (steps % 256 == 0 && inputs.isOutOfTime && inputs.isOutOfTime())
        stop(Halt::Unsupported, "is past the limit of time");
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
      stop(Halt::Unsupported, "has no model");
    } else if (last->getName().getStringRef().ends_with(".unreachable")) {
      stop(Halt::Undefined, "is reached");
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
}

/// Such a command buffer is the hash of all that was recorded in it.
static void runRecording(Machine &machine, Operation *op, Value commandBuffer) {
  Hash hash =
      mix(hashName(op), machine.program.hashAttribute(op->getAttrDictionary()));
  for (Value operand : op->getOperands())
    hash = mix(hash, machine.hashScalar(operand));
  machine.set(commandBuffer, Datum(APInt(64, hash | 1)));
}

void runOtherOp(Machine &machine, Operation *op) {
  StringRef name = op->getName().getStringRef();
  bool isLowered =
      name.starts_with("stream.tensor.") || name.starts_with("stream.cmd.") ||
      name.starts_with("stream.file.") || name.starts_with("memref.");
  if (isLowered || op->getNumRegions())
    machine.stop(Halt::Unsupported, "has no model");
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
  stop(Halt::Undefined, "uses a value before it is defined");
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
    stop(Halt::Undefined, "uses a poison value");
  return std::move(datum.bits);
}

Hash Machine::hashScalar(const Datum &datum, Type type) {
  if (datum.isPoison)
    stop(Halt::Undefined, "uses a poison value");
  if (datum.storage && datum.storage->isOutside())
    return datum.storage->key;
  return hashBits(canonicalize(datum.bits, type));
}

Storage *Machine::getOutsideStorage(Hash key, const Twine &description) {
  while (Hash same = aliases.lookup(key))
    key = same;
  Storage *&storage = outsideStorage[key];
  if (!storage) {
    storage = &storages.emplace_back();
    storage->key = key;
    storage->pattern = mix(inputs.seed, key);
  }
  if (!description.isTriviallyEmpty())
    callerStorage.insert({storage, description.str()});
  return storage;
}

void Machine::extend(Storage &storage, uint64_t end) {
  if (end <= storage.extent)
    return;
  if (static_cast<int64_t>(end) < 0)
    return stop(Halt::Undefined, "states a negative size");
  if (end - storage.extent > kMostBytes - bytesInUse)
    return stop(Halt::Unsupported, "is past the limit of 1 GiB of storage");
  bytesInUse += end - storage.extent;
  storage.extent = end;
}

Datum Machine::allocate(uint64_t size) {
  Datum resource;
  resource.storage = &storages.emplace_back();
  extend(*resource.storage, size);
  resource.size = resource.storage->extent;
  resource.isSized = true;
  return resource;
}

Datum Machine::getResource(Value value, Value size) {
  Datum resource = get(value);
  if (!resource.storage) {
    stop(resource.bits.isZero() ? Halt::Undefined : Halt::Unsupported,
         "uses a reference that has no storage");
    return allocate(0);
  }
  if (size && !resource.isSized) {
    resource.size = getIndex(size);
    extend(*resource.storage, resource.size);
  }
  return resource;
}

Span Machine::getSpan(const Datum &resource, uint64_t offset, uint64_t length) {
  if (offset > resource.size || length > resource.size - offset)
    stop(Halt::Undefined,
         formatv("is out of range: {0} bytes at {1}, in storage of {2}",
                 int64_t(length), int64_t(offset), resource.size));
  if (halt)
    return {resource.storage, 0, 0};
  return {resource.storage, resource.offset + offset, length};
}

Command &Machine::addCommand(Command::Kind kind, Hash signature) {
  Command &command = device.commands.emplace_back();
  command.kind = kind;
  command.op = current;
  command.signature = signature;
  command.effectsBefore = device.trace.size();
  command.step = recording && recording->wave ? recording->wave : ++deviceSteps;
  if (device.options.measure)
    for (Value operand : current->getOperands())
      if (const Command *source = get(operand).source)
        command.sources.push_back(source);
  return command;
}

void Machine::issue(Command &command) {
  if (!recording && !halt)
    device.runOnHost(command);
}

void Machine::issueOnHost(Command &command) {
  if (requireHost())
    issue(command);
}

bool Machine::requireHost() {
  if (recording)
    stop(Halt::Unsupported, "has no model inside an execute region");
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
