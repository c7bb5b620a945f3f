#include "Simulator/Device.h"

namespace weir::sim {

/// About a millisecond of work, counted in bytes moved.
static constexpr uint64_t kWorkBetweenPolls = 1 << 20, kWorkOfACommand = 512;

uint64_t Command::countWrittenBytes() const {
  uint64_t bytes = 0;
  for (const Write &write : writes)
    bytes += write.length;
  return bytes;
}

void Command::forEachAccess(function_ref<void(Span, bool)> visit) const {
  for (auto [from, to] : tiedCopies) {
    visit(from, false);
    visit(to, true);
  }
  for (Span span : reads)
    if (span.storage)
      visit(span, false);
  for (Span span : writes)
    visit(span, true);
}

Device::Device(const RunOptions &options, const Inputs &inputs)
    : options(options), timeline(options.interleaving, mix(inputs.seed, 1),
                                 [this](Event &task) { runTask(task); }),
      inputs(inputs), random(mix(inputs.seed, 2)) {}

bool Device::isOutOfTime(uint64_t work) {
  workSinceAsked += work;
  if (!hasTimedOut && inputs.isOutOfTime &&
      workSinceAsked >= kWorkBetweenPolls) {
    workSinceAsked = 0;
    hasTimedOut = inputs.isOutOfTime();
  }
  return hasTimedOut;
}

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
  for (const Command *command : wave)
    for (const Group *group = command->group; group; group = group->parent)
      if (group->isSerial)
        return;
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
  if (isOutOfTime(kWorkOfACommand) || footprint.isPastLimit())
    return;
  command.forEachAccess([&](Span span, bool isWrite) {
    recordAccess(command, span, isWrite);
    workSinceAsked += std::min(span.length, span.storage->extent);
  });

  command.fingerprint = command.signature;
  if (command.kind == Command::Observe)
    observe(command);
  else if (command.kind == Command::Free)
    command.writes.front().storage->release = &command;
  else if (command.kind != Command::Touch && command.kind != Command::Allocate)
    moveBytes(command);
}

static void copy(Span from, Write to) {
  from.length = to.length = std::min(from.length, to.length);
  Mask unwritten = from.getUnwritten();
  to.storage->noteWrite(to.offset, to.length, to.droppable);
  to.storage->contents.copy(to.offset, from.storage->contents, from.offset,
                            to.length);
  for (Range range : unwritten)
    to.storage->markUnwritten(to.offset + range.begin, range.end - range.begin);
}

void Device::moveBytes(Command &command) {
  for (auto [from, to] : command.tiedCopies)
    copy(from, {to});
  if (command.kind == Command::Kernel || command.kind == Command::Collective)
    command.fingerprint = options.agreement->kernels.identify(
        command.signature, command.reads, options.isReference);
  else
    for (Span span : command.reads)
      command.fingerprint = mix(command.fingerprint, span.hash());
  Hash output = command.fingerprint;
  if (command.kind == Command::Collective) {
    output = mix(output, channels[command.subject].size());
    issueCollective(command);
  }

  for (auto [number, write] : llvm::enumerate(command.writes)) {
    if (footprint.isPastLimit())
      return;
    if (write.length == kUnbounded) {
      write.storage->reset(command.subject);
      continue;
    }
    if (command.kind == Command::Copy) {
      copy(command.reads[number], write);
      continue;
    }
    write.storage->noteWrite(write.offset, write.length, write.droppable);
    Contents &contents = write.storage->contents;
    if (command.kind == Command::Discard)
      write.storage->markUnwritten(write.offset, write.length);
    else if (!command.data.empty())
      contents.write(write.offset,
                     Piece::borrowing(command.data, write.length));
    else if (!command.parts.empty())
      contents.fill(write.offset, write.length, command.parts);
    else if (command.kind == Command::Constant ||
             command.kind == Command::Clobber)
      contents.write(write.offset,
                     Piece::ofPattern(command.subject, 0, write.length));
    else
      contents.write(write.offset,
                     Piece::ofPattern(mix(output, number), 0, write.length));
  }
}

void Device::observe(const Command &command) {
  Span span = command.reads.front();
  Observation agreed;
  if (options.contract)
    agreed = options.contract->observations.lookup(command.subject);
  Hash digest = 0;
  if (span.length == kUnbounded) {
    // A transformation may drop the ops that state a size, so the reference
    // decides how much is read.
    span.length =
        std::max(options.contract ? agreed.size : span.storage->extent,
                 span.storage->writtenEnd);
    digest = span.length ? 0 : span.storage->contents.getPattern();
  }
  Mask unwritten = span.getUnwritten();
  if (options.isReference) {
    agreed = {span.length, unwritten};
    learned.observations[command.subject] = agreed;
  }
  Effect &effect = trace[command.effectsBefore];
  effect.readsUnwritten |= !covers(agreed.unwritten, unwritten);
  effect.contents += mix(command.signature, digest, span.length,
                         span.hashOutside(agreed.unwritten));
}

void Device::issueCollective(Command &command) {
  std::vector<const Command *> &issued = channels[command.subject];
  const Command *last = issued.empty() ? nullptr : issued.back();
  issued.push_back(&command);
  if (last && last->step != command.step && !precedes(*last, command))
    report(Cause::UnorderedCollectives,
           mix(command.subject, last->signature + command.signature),
           /*changesBytes=*/true, last->op, command.op, [] {
             return "two collectives on one channel are in no fixed order";
           });
}

} // namespace weir::sim
