// Checks each access against the others, and against its storage's lifetime.

#include "Simulator/Device.h"

namespace weir::sim {

/// Bounds the work of `findAllRaces`, which is quadratic in it.
static constexpr size_t kLongestHistory = 256;

void Device::report(Cause cause, Hash key, bool changesBytes, Operation *first,
                    Operation *second, function_ref<std::string()> getMessage) {
  auto address = [](Operation *op) { return reinterpret_cast<uintptr_t>(op); };
  key = mix(key, static_cast<uint64_t>(cause));
  if (reported.insert(mix(key, address(first), address(second))).second)
    hazards.push_back(
        {Fault(cause, getMessage(), {first, second}), key, changesBytes});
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

/// Whether the smallest group that holds both runs its commands in order.
static bool isInSerialGroup(const Group *first, const Group *second) {
  while (first != second) {
    const Group *&deeper = first->depth < second->depth ? second : first;
    deeper = deeper->parent;
  }
  return first->isSerial;
}

bool Device::precedes(const Command &first, const Command &second) {
  if (first.step == second.step)
    return &first == &second || isInSerialGroup(first.group, second.group);
  if (first.lastsUntil && first.op != second.op &&
      !precedes(first.lastsUntil, second))
    return false;
  if (first.task)
    return precedes(first.task, second);
  return !second.task || precedes(first, second.task);
}

void Device::checkOrder(const Command &first, bool firstWrites,
                        const Command &second, bool secondWrites) {
  if (first.kind == Command::Allocate || precedes(first, second))
    return;
  if (second.kind == Command::Free)
    return report(Cause::UsedAfterFree, first.signature, /*changesBytes=*/true,
                  first.op, second.op, [&] {
                    return formatv("storage may be freed while '{0}' uses it",
                                   first.op->getName())
                        .str();
                  });
  report(Cause::UnorderedAccesses, first.signature + second.signature,
         first.kind != Command::Touch && second.kind != Command::Touch,
         first.op, second.op, [&] {
           return formatv(
                      "'{0}' {1} bytes that '{2}' {3}, and {4}",
                      second.op->getName(), secondWrites ? "writes" : "reads",
                      first.op->getName(), firstWrites ? "writes" : "reads",
                      first.step == second.step ? "they are in one wave"
                                                : "neither waits for the other")
               .str();
         });
}

void Device::checkLifetime(const Command &command, Storage &storage,
                           bool isWrite) {
  auto fail = [&](Cause cause, const Command *other, bool changesBytes,
                  StringRef text) {
    report(cause, command.signature, changesBytes, other ? other->op : nullptr,
           command.op, [&] {
             return formatv("'{0}' {1}", command.op->getName(), text).str();
           });
  };
  if (const Command *allocation = storage.allocation;
      allocation && !(allocation->hasRun() && precedes(*allocation, command)))
    fail(Cause::NotYetAllocated, allocation, false,
         "uses storage without waiting for its allocation");
  if (command.kind != Command::Free) {
    if (storage.release)
      fail(Cause::UsedAfterFree, storage.release, true,
           "uses storage that may be freed by then");
    if (isWrite && storage.isReadOnly)
      fail(Cause::ConstantWritten, nullptr, false, "writes a constant");
  } else if (storage.release) {
    fail(Cause::FreedTwice, storage.release, false,
         "frees storage a second time");
  } else if (storage.isOutside() && !storage.consumer) {
    fail(Cause::LentStorageFreed, nullptr, false,
         "frees storage that is only lent");
  }
}

void Device::forEachOutsideWrite(
    Span span, size_t effects,
    function_ref<void(const OutsideWrite &, Event *)> visit) {
  if (!options.contract || !span.storage->isOutside())
    return;
  auto found = options.contract->outsideWrites.find(span.storage->key);
  if (found == options.contract->outsideWrites.end())
    return;
  for (const OutsideWrite &write : found->second)
    if (effects >= write.sinceEffects &&
        span.overlaps({span.storage, write.offset, write.length}))
      visit(write, sharedFences.lookup(write.fence));
}

void Device::recordAccess(Command &command, Span span, bool isWrite) {
  if (!span.length)
    return;
  // Accesses that ran before it have been reported, and stay the last ones.
  if (command.kind == Command::Allocate)
    return span.storage->forEachHistory(span.offset, span.length,
                                        [&](History &history, Range) {
                                          if (history.writes.empty())
                                            history.writes.push_back(&command);
                                        });
  checkLifetime(command, *span.storage, isWrite);
  forEachOutsideWrite(
      span, command.effectsBefore,
      [&](const OutsideWrite &write, Event *fence) {
        if (!fence || !precedes(fence, command))
          report(Cause::OutsideStillWriting,
                 mix(write.fence, span.storage->key, command.signature),
                 /*changesBytes=*/false, write.await, command.op,
                 [&] { return describeEarlyAccess(command, isWrite); });
      });

  bool isKept = command.kind != Command::Free;
  auto visit = [&](History &history, Range) {
    workSinceAsked += 64 * (1 + history.writes.size());
    for (const Command *write : history.writes) {
      checkOrder(*write, true, command, isWrite);
      if (options.measure && write != &command)
        command.sources.push_back(write);
    }
    if (isWrite)
      for (const Command *read : history.reads)
        checkOrder(*read, false, command, true);

    auto &accesses = isWrite ? history.writes : history.reads;
    if (options.findAllRaces && isKept) {
      if (accesses.size() == kLongestHistory)
        accesses.erase(accesses.begin());
      accesses.push_back(&command);
    } else if (!isWrite) {
      // Whatever follows a read also follows the reads before it in its task.
      if (!accesses.empty() && accesses.back()->task == command.task &&
          accesses.back()->step != command.step && !accesses.back()->lastsUntil)
        accesses.pop_back();
      accesses.push_back(&command);
    }
  };
  span.storage->forEachHistory(span.offset, span.length, visit);
  if (isWrite && isKept && !options.findAllRaces)
    span.storage->replaceHistory(span.offset, span.length, &command);
}

std::string describeEarlyAccess(const Command &command, bool isWrite) {
  return formatv("'{0}' {1} bytes that the outside is still writing: it does "
                 "not wait for their fence",
                 command.op->getName(), isWrite ? "writes" : "reads");
}

} // namespace weir::sim
