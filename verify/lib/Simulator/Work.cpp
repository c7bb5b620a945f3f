#include "Simulator/Work.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::sim {

Place toPlace(Machine &machine, Attribute affinity) {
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

Work::Work(Machine &machine, Command::Kind kind, Runner runner)
    : machine(machine), command(machine.addCommand(kind, mix(0x30c, kind))) {
  if (runner == OnHost) {
    machine.requireHost();
    return;
  }
  command.isDeviceWork = true;
  Attribute affinity =
      machine.recording ? machine.recording->affinity : nullptr;
  command.place =
      toPlace(machine, affinity ? affinity : findAffinity(machine.current));
  command.allowed[0] = command.allowed[1] = command.place;
}

void Work::setPattern(Value value) {
  command.data = toBytes(machine.getBits(value));
  // Folds narrow a pattern that repeats, and it is the same work after that.
  ArrayRef<uint8_t> period = command.data;
  while (period.size() > 1 && period.take_front(period.size() / 2) ==
                                  period.drop_front(period.size() / 2))
    period = period.take_front(period.size() / 2);
  command.signature = mix(command.signature, hashOf(period));
}

void Work::setKernel(ArrayAttr entryPoints, ValueRange workload) {
  setCallee(entryPoints);
  for (auto entry : entryPoints.getAsRange<SymbolRefAttr>())
    machine.executables.insert(entry.getRootReference());
  for (Value extent : workload)
    command.signature = mix(command.signature, machine.getIndex(extent));
  command.signature = mix(command.signature, workload.size());
}

void Work::setCallee(Attribute callee) {
  command.signature =
      mix(command.signature, machine.program.hashAttribute(callee));
  command.isGuardedByAsserts = true;
}

void Work::setCollective(stream::CollectiveAttr collective, Value channel,
                         Value count, Value parameter, ArrayRef<Span> sources,
                         ArrayRef<Span> targets) {
  using enum stream::CollectiveKind;
  setCallee(collective);
  addScalar(count);
  if (parameter)
    addScalar(parameter);
  command.subject = machine.hashScalar(channel);
  command.signature = mix(command.signature, command.subject);

  stream::CollectiveKind kind = collective.getKind();
  bool isRoot =
      parameter && machine.getIndex(parameter) == getRank(machine, channel);
  if (kind == Recv)
    sources = {};
  if (kind == Send || (kind == Reduce && !isRoot) ||
      (kind == Broadcast && isRoot))
    targets = {};
  for (Span target : targets)
    bind(target, /*isRead=*/false, /*isWritten=*/true);
  for (Span source : sources) {
    bind(source, /*isRead=*/true, /*isWritten=*/false);
    // A collective may work in place.
    if (llvm::any_of(targets, [&](Span target) {
          return target.storage == source.storage &&
                 target.offset == source.offset &&
                 target.length == source.length;
        }))
      ranges.pop_back();
  }
}

void Work::write(Span span) { command.writes.push_back({span}); }

void Work::addScalar(Value value) {
  scalars = mix(scalars, machine.hashScalar(value));
}

void Work::bind(Span span, bool isRead, bool isWritten) {
  command.signature = mix(command.signature, span.length, isWritten);
  read(isRead ? span : Span{nullptr, 0, span.length});
  if (isWritten)
    write(span);
  ranges.emplace_back(span, isWritten);
}

Span Work::createResult(Value result, uint64_t size) {
  Datum resource = machine.allocate(size);
  if (machine.device.options.tracksTransients)
    noteMade(machine, *resource.storage, result.getType(), &command);
  machine.set(result, resource);
  return resource.getSpan();
}

/// The type under which the current op takes `resource`.
static Type findOperandType(Machine &machine, const Datum &resource) {
  for (Value operand : machine.current->getOperands())
    if (machine.get(operand).storage == resource.storage)
      return operand.getType();
  return {};
}

Datum Work::tie(Datum target, bool isAlwaysValue) {
  targetSize = target.size;
  if (isAlwaysValue || machine.device.options.ties == Ties::Value) {
    Datum copy = machine.allocate(target.size);
    if (machine.device.options.tracksTransients)
      noteMade(machine, *copy.storage, findOperandType(machine, target),
               &command);
    command.tiedCopies.emplace_back(machine.getSpan(target, 0, target.size),
                                    copy.getSpan());
    return copy;
  }
  if (!std::exchange(isInPlace, true))
    isDroppable = machine.device.options.isReference &&
                  llvm::none_of(command.op->getResults(), [&](Value result) {
                    return isStorage(result.getType())
                               ? machine.program.isUsed(result)
                               : !isEvent(result.getType());
                  });
  command.isGuardedByAsserts |= command.isDeviceWork;
  target.event = target.barrier = nullptr;
  return target;
}

void Work::checkOverlap() {
  llvm::sort(ranges, [](const auto &left, const auto &right) {
    return std::tie(left.first.storage, left.first.offset) <
           std::tie(right.first.storage, right.first.offset);
  });
  Storage *storage = nullptr;
  uint64_t end = 0, writtenEnd = 0;
  for (auto [span, isWritten] : ranges) {
    if (std::exchange(storage, span.storage) != span.storage)
      end = writtenEnd = 0;
    if (span.length && span.offset < (isWritten ? end : writtenEnd))
      return machine.report(Cause::OverlapWithinOp, command.signature,
                            /*changesBytes=*/false,
                            "writes a range that overlaps another of its own");
    end = std::max(end, span.offset + span.length);
    if (isWritten)
      writtenEnd = std::max(writtenEnd, span.offset + span.length);
  }
}

void Work::finish() {
  command.signature =
      mix(command.signature, scalars, command.countWrittenBytes());
  for (Write &write : command.writes)
    write.droppable = isDroppable;
  if (command.kind == Command::Copy && !command.writes.empty()) {
    for (Span span : command.reads)
      ranges.emplace_back(span, false);
    for (Span span : command.writes)
      ranges.emplace_back(span, true);
  }
  checkOverlap();
}

bool Work::replacesTarget() const {
  return command.kind <= Command::Copy &&
         targetSize == command.countWrittenBytes();
}

void Work::issue() {
  finish();
  if (machine.recording || machine.halt)
    return;
  SmallVector<Event *> bases;
  // A transformation need not keep a dependence on bytes that are all replaced.
  // The target is the first operand.
  machine.addBases(bases,
                   machine.device.options.isReference && replacesTarget());
  machine.runOnHost(command, machine.timeline.mark(bases));
  for (Value result : command.op->getResults()) {
    if (!stream::isResource(result))
      continue;
    Datum resource = machine.get(result);
    resource.basis = command.mark;
    machine.set(result, std::move(resource));
  }
}

/// For each result, its tied operand or null. The text of an op names a tie by
/// value, and is read as the first operand with that value. So where several
/// results name one operand, each takes the next operand with its value.
static SmallVector<OpOperand *> findTies(TiedOpInterface op,
                                         MutableArrayRef<OpOperand> operands) {
  SmallVector<OpOperand *> ties;
  llvm::SmallDenseMap<OpOperand *, OpOperand *> lastTaken;
  for (unsigned number = 0; number < op->getNumResults(); ++number) {
    OpOperand *named = op.getTiedOperand(number);
    auto [last, isFirst] = lastTaken.try_emplace(named, named);
    if (named && !isFirst) {
      OpOperand *next =
          std::find_if(last->second + 1, operands.end(), [&](OpOperand &other) {
            return other.get() == named->get();
          });
      if (next != operands.end())
        last->second = next;
    }
    ties.push_back(last->second);
  }
  return ties;
}

void runKernel(Work &work, const KernelOperands &kernel, bool isAlwaysValue) {
  Machine &machine = work.machine;
  auto op = cast<TiedOpInterface>(machine.current);
  SmallVector<OpOperand *> ties = findTies(op, kernel.operands);
  llvm::SmallDenseMap<OpOperand *, Datum> tied;
  for (OpOperand *operand : ties)
    tied.try_emplace(operand);

  size_t number = 0;
  for (OpOperand &operand : kernel.operands) {
    if (!stream::isResource(operand.get())) {
      work.addScalar(operand.get());
      continue;
    }
    Datum resource = machine.getResource(operand.get(), kernel.sizes[number]);
    auto tie = tied.find(&operand);
    if (tie != tied.end())
      resource = tie->second = work.tie(resource, isAlwaysValue);
    work.bind(kernel.offsets.empty()
                  ? machine.getSpan(resource, 0, resource.size)
                  : machine.getSpan(resource, kernel.offsets[number],
                                    kernel.ends[number],
                                    kernel.lengths[number]),
              /*isRead=*/true, /*isWritten=*/tie != tied.end());
    ++number;
  }

  SmallVector<OpResult> scalars;
  number = 0;
  for (OpResult result : op->getResults()) {
    if (!stream::isResource(result)) {
      scalars.push_back(result);
      continue;
    }
    uint64_t size = machine.getIndex(kernel.resultSizes[number++]);
    Datum resource = tied.lookup(ties[result.getResultNumber()]);
    if (resource.storage) {
      machine.expectSize(resource, size);
      machine.set(result, std::move(resource));
    } else {
      work.bind(work.createResult(result, size), /*isRead=*/false,
                /*isWritten=*/true);
    }
  }
  if (!scalars.empty())
    machine.requireHost();
  work.issue();
  for (OpResult result : scalars)
    machine.set(result, machine.invent(result.getType(),
                                       mix(work.command.fingerprint,
                                           result.getResultNumber())));
}

Event *recordTask(Machine &machine, Attribute affinity, Value awaited,
                  function_ref<void()> record) {
  if (!machine.requireHost())
    return nullptr;
  ++machine.cost.partitions;
  machine.recording = Recording{machine.current,
                                affinity,
                                {machine.getEvent(awaited)},
                                machine.device.commands.size()};
  machine.addBases(machine.recording->awaited);
  record();
  Event *done = machine.submit(machine.recording->awaited,
                               machine.recording->firstCommand);
  machine.recording.reset();
  return done;
}

void recordGroup(Machine &machine, bool isSerial, function_ref<void()> record) {
  if (!machine.recording)
    return machine.giveUp("is outside any execute region");
  Recording &region = *machine.recording;
  if (isSerial && !region.wave)
    return record();
  const Group *group = &machine.device.groups.emplace_back(Group{
      region.group, region.group ? region.group->depth + 1 : 0, isSerial});
  llvm::SaveAndRestore inGroup(region.group, group);
  llvm::SaveAndRestore inWave(region.wave, region.wave ? region.wave
                                                       : ++machine.deviceSteps);
  record();
}

void submitOp(Machine &machine, Value awaited, size_t first) {
  if (!machine.requireHost())
    return;
  SmallVector<Event *> events = {machine.getEvent(awaited)};
  machine.addBases(events);
  Event *done = machine.submit(events, first);
  for (Value result : machine.current->getResults()) {
    Datum datum = stream::isResource(result) ? machine.get(result) : Datum();
    datum.event = done;
    datum.barrier = nullptr;
    machine.set(result, std::move(datum));
  }
}

} // namespace weir::sim
