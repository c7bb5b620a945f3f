#include "Simulator/Device.h"

namespace weir::sim {

/// Bounds the work of `findAllRaces`, which is quadratic in it.
static constexpr size_t kLongestHistory = 256;

Device::Device(const RunOptions &options, Hash seed)
    : options(options), timeline(options.interleaving, mix(seed, 1),
                                 [this](Event &task) { runTask(task); }),
      random(mix(seed, 2)) {}

void Device::runOnHost(Command &command) {
  command.hostClock = timeline.tick();
  if (command.isDeviceWork)
    timeline.addHostWork();
  run(command);
}

void Device::runTask(Event &task) {
  SmallVector<Command *> wave;
  for (size_t next = task.firstCommand; next < task.endCommand;) {
    wave.clear();
    do
      wave.push_back(&commands[next++]);
    while (next < task.endCommand && commands[next].step == wave[0]->step);
    if (wave.size() > 1 && !options.isReference)
      shuffleWave(wave);
    for (Command *command : wave) {
      command->task = &task;
      run(*command);
    }
  }
}

void Device::shuffleWave(MutableArrayRef<Command *> wave) {
  auto isCollective = [](Command *c) { return c->kind == Command::Collective; };
  SmallVector<Command *> collectives =
      llvm::filter_to_vector(wave, isCollective);
  for (size_t left = wave.size(); left > 1; --left)
    std::swap(wave[left - 1], wave[random.below(left)]);
  // Collectives keep their textual order.
  for (Command *&command : llvm::reverse(wave))
    if (isCollective(command))
      command = collectives.pop_back_val();
}

void Device::run(Command &command) {
  command.position = commandsRun++;
  for (Span span : command.reads)
    recordAccess(command, span, /*isWrite=*/false);
  for (Span span : command.writes)
    recordAccess(command, span, /*isWrite=*/true);

  command.fingerprint = command.signature;
  if (command.kind == Command::Observe)
    observe(command);
  else if (command.kind != Command::Touch)
    moveBytes(command);
}

static void repeat(ArrayRef<uint8_t> unit, MutableArrayRef<uint8_t> bytes) {
  size_t done = std::min(unit.size(), bytes.size());
  std::copy_n(unit.begin(), done, bytes.begin());
  for (; done && done < bytes.size(); done *= 2)
    std::copy_n(bytes.begin(), std::min(done, bytes.size() - done),
                bytes.begin() + done);
}

static void copy(Span from, Span to) {
  // Growing the target may move the source, if they are one storage.
  (void)from.getBytes();
  MutableArrayRef<uint8_t> target = to.getBytes();
  if (size_t length = std::min(from.length, to.length))
    std::memmove(target.data(), from.getBytes().data(), length);
}

void Device::moveBytes(Command &command) {
  for (Span span : command.reads)
    command.fingerprint = mix(command.fingerprint, hashOf(span.getBytes()));
  Hash output = command.fingerprint;
  if (command.kind == Command::Collective) {
    output = mix(output, channels[command.subject].size());
    issueCollective(command);
  }

  for (auto [number, write] : llvm::enumerate(command.writes)) {
    if (write.length == kUnbounded) {
      write.storage->reset(command.subject);
      continue;
    }
    write.storage->noteWrite(write.offset, write.length, write.droppable);
    if (command.kind == Command::Copy)
      copy(command.reads[number], write);
    else if (!command.data.empty())
      repeat(command.data, write.getBytes());
    else if (command.kind == Command::Constant ||
             command.kind == Command::Clobber)
      fillPattern(write.getBytes(), command.subject);
    else
      fillPattern(write.getBytes(), mix(output, number));
  }
}

void Device::observe(const Command &command) {
  Span span = command.reads.front();
  Hash digest = 0;
  if (span.length == kUnbounded) {
    // A transformation may drop the ops that state a size, so the reference
    // decides how much is read.
    span.length = options.contract
                      ? options.contract->observedSizes.lookup(command.subject)
                      : span.storage->extent;
    span.length = std::max(span.length, span.storage->writtenEnd);
    digest = span.length ? 0 : span.storage->pattern;
  }
  learned.observedSizes[command.subject] = span.length;
  trace[command.effectsBefore].contents +=
      mix(command.signature, digest, hashOf(span.getBytes()));
}

void Device::issueCollective(Command &command) {
  std::vector<const Command *> &issued = channels[command.subject];
  const Command *last = issued.empty() ? nullptr : issued.back();
  issued.push_back(&command);
  if (!last || last->step == command.step || precedes(*last, command))
    return;
  Hash key = mix(command.subject, last->signature + command.signature);
  if (isNewRace(key, last->op, command.op))
    races.push_back({{"effect",
                      "two collectives on one channel are in no fixed order",
                      {last->op, command.op}},
                     key,
                     /*changesBytes=*/true});
}

bool Device::precedes(const Command &command, Event *event) {
  return command.task ? timeline.precedes(command.task, event)
                      : event && command.hostClock <= event->hostClock;
}

bool Device::precedes(Event *event, const Command &command) {
  if (command.task)
    return timeline.precedes(event, command.task);
  return event->isSeenByHost() ||
         (command.cover && timeline.precedes(event, command.cover));
}

bool Device::precedes(const Command &first, const Command &second) {
  if (first.step == second.step)
    return &first == &second;
  if (first.task)
    return precedes(first.task, second);
  return !second.task || precedes(first, second.task);
}

bool Device::isNewRace(Hash key, Operation *first, Operation *second) {
  auto address = [](Operation *op) { return reinterpret_cast<uintptr_t>(op); };
  return raceKeys.insert(mix(key, address(first), address(second))).second;
}

void Device::checkOrder(const Command &first, bool firstWrites,
                        const Command &second, bool secondWrites) {
  if (precedes(first, second))
    return;
  Hash key = first.signature + second.signature;
  if (!isNewRace(key, first.op, second.op))
    return;
  std::string message =
      formatv("'{0}' {1} bytes that '{2}' {3}, and {4}", second.op->getName(),
              secondWrites ? "writes" : "reads", first.op->getName(),
              firstWrites ? "writes" : "reads",
              first.step == second.step ? "they are in one wave"
                                        : "neither waits for the other");
  races.push_back(
      {{"race", std::move(message), {first.op, second.op}},
       key,
       first.kind != Command::Touch && second.kind != Command::Touch});
}

void Device::forEachOutsideWrite(
    Span span, size_t effects, function_ref<bool(Event *)> isOver,
    function_ref<void(const OutsideWrite &)> visit) {
  if (!options.contract || !span.storage->isOutside() || !span.length)
    return;
  auto found = options.contract->outsideWrites.find(span.storage->key);
  if (found == options.contract->outsideWrites.end())
    return;
  for (const OutsideWrite &write : found->second) {
    if (effects < write.sinceEffects ||
        span.offset >= write.offset + write.length ||
        write.offset >= span.offset + span.length)
      continue;
    Event *fence = sharedFences.lookup(write.fence);
    if (!fence || !isOver(fence))
      visit(write);
  }
}

void Device::recordAccess(Command &command, Span span, bool isWrite) {
  forEachOutsideWrite(
      span, command.effectsBefore,
      [&](Event *fence) { return precedes(fence, command); },
      [&](const OutsideWrite &write) {
        Hash key = mix(write.fence, span.storage->key, command.signature);
        if (!isNewRace(key, write.await, command.op))
          return;
        std::string message =
            formatv("'{0}' {1} bytes that the outside is still writing: it "
                    "does not wait for their fence",
                    command.op->getName(), isWrite ? "writes" : "reads");
        races.push_back(
            {{"race", std::move(message), {write.await, command.op}},
             key,
             /*changesBytes=*/false});
      });

  span.storage->forEachHistory(span.offset, span.length, [&](History &history) {
    for (const Command *write : history.writes) {
      checkOrder(*write, true, command, isWrite);
      if (options.measure && write != &command)
        command.sources.push_back(write);
    }
    if (isWrite)
      for (const Command *read : history.reads)
        checkOrder(*read, false, command, true);

    auto &accesses = isWrite ? history.writes : history.reads;
    if (options.findAllRaces) {
      if (accesses.size() == kLongestHistory)
        accesses.erase(accesses.begin());
      accesses.push_back(&command);
    } else if (!isWrite) {
      // Whatever follows a read also follows the reads before it in its task.
      if (!accesses.empty() && accesses.back()->task == command.task &&
          accesses.back()->step != command.step)
        accesses.pop_back();
      accesses.push_back(&command);
    }
  });
  if (isWrite && !options.findAllRaces)
    span.storage->replaceHistory(span.offset, span.length, &command);
}

} // namespace weir::sim
