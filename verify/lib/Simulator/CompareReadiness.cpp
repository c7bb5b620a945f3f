// When the storage that leaves a function must be finished.
//
// An exit is a fence that the program signals or a timepoint that it hands out.
// Storage that the reference has finished at its return is due then. Otherwise
// it is due at each exit that follows its writes, or its barrier, there. And a
// write that is declared to precede an exit is due at that exit in any case.

#include "Simulator/Compare.h"
#include "Simulator/Reach.h"

namespace weir::sim {

/// Each batch of exits starts with the return, and with the end: the return
/// together with all exits.
static constexpr uint64_t kReturnBit = 1, kEndBit = 2, kExitBits = ~uint64_t(3);
static constexpr size_t kExitsAtOnce = kEventsAtOnce - 2;

namespace {

/// A finished run, as its caller sees it.
struct Caller {
  /// The end also follows those of `carried` that are reached.
  explicit Caller(Machine &machine, ArrayRef<Event *> carried = {});

  /// The return, the end, and the exit for each of `keys`.
  SmallVector<Event *> getBatch(ArrayRef<Hash> keys) const;

  Machine &machine;
  MapVector<Hash, Event *> exits;
  Event *returned, *end;
};

/// The last writes to a run of bytes in each run.
struct LastWrites {
  SmallVector<const Command *, 1> before, after;
};

/// A fence until which the outside writes, and the op that showed it. The fence
/// is null if the run does not know it.
using OutsideFences = SmallVector<std::pair<Event *, Operation *>, 0>;

struct Lateness {
  Operation *write = nullptr, *exit = nullptr;
};

/// Storage that leaves, and what the batches of exits have shown of it.
struct Leaving {
  std::string name;
  /// Null for lent storage.
  const Output *output = nullptr;
  Storage *storage = nullptr;
  SmallVector<LastWrites, 1> pieces;
  OutsideFences fencesBefore, fencesAfter;

  bool isDueAtReturn = false, isDueAtAnExit = false;
  Lateness atReturn, atEnd, atExit, atDeclaredExit;
};

} // namespace

Caller::Caller(Machine &machine, ArrayRef<Event *> carried) : machine(machine) {
  SmallVector<Event *> all =
      llvm::filter_to_vector(carried, std::mem_fn(&Event::isReached));
  for (auto [key, event] : machine.device.sharedFences) {
    if (!event || event->isOpen() || !event->isReached())
      continue;
    if (!machine.past.exits.contains(key))
      exits[key] = event;
    all.push_back(event);
  }
  returned = machine.timeline.joinWithHost({});
  end = machine.timeline.joinWithHost(all);
}

SmallVector<Event *> Caller::getBatch(ArrayRef<Hash> keys) const {
  SmallVector<Event *> batch = {returned, end};
  for (Hash key : keys) {
    Event *exit = exits.lookup(key);
    batch.push_back(exit ? exit : returned);
  }
  return batch;
}

static OutsideFences findOutsideFences(Device &device, Span span) {
  OutsideFences fences;
  device.forEachOutsideWrite(span, device.trace.size(),
                             [&](const OutsideWrite &write, Event *fence) {
                               fences.emplace_back(fence, write.await);
                             });
  return fences;
}

/// A write that may be dropped may also be late. `droppable` has their
/// fingerprints.
static SmallVector<LastWrites, 1> findPieces(Span before, Span after,
                                             const DenseSet<Hash> &droppable) {
  SmallVector<LastWrites, 1> pieces;
  SmallVector<Range> ranges;
  before.storage->forEachHistory(before.offset,
                                 std::min(before.length, after.length),
                                 [&](History &history, Range range) {
                                   pieces.push_back({history.writes});
                                   ranges.push_back(range);
                                 });
  for (auto [piece, range] : llvm::zip(pieces, ranges)) {
    bool mayBeLate =
        llvm::any_of(piece.before, std::mem_fn(&Command::isDroppable));
    after.storage->forEachHistory(
        after.offset + range.begin - before.offset, range.end - range.begin,
        [&](History &history, Range) {
          for (const Command *write : history.writes)
            if (!mayBeLate || !droppable.contains(write->fingerprint))
              piece.after.push_back(write);
        });
  }
  llvm::erase_if(pieces, [](const LastWrites &piece) {
    return piece.before.empty() && piece.after.empty();
  });
  return pieces;
}

/// The exits at which the reference has finished all of it.
static uint64_t findDue(const Leaving &leaving, const Descendants &wanted) {
  uint64_t due = ~uint64_t(0) >> (kEventsAtOnce - wanted.size());
  if (leaving.output && leaving.output->before.barrier)
    due &= wanted.actual(leaving.output->before.barrier);
  for (const LastWrites &piece : leaving.pieces)
    for (const Command *write : piece.before)
      due &= wanted.actual(*write);
  for (auto [fence, await] : leaving.fencesBefore)
    due &= fence ? wanted.actual(fence) : 0;
  return due;
}

/// The exits that the reference declares to follow the writes of `piece`.
static uint64_t findDeclared(const Leaving &leaving, const LastWrites &piece,
                             const Descendants &wanted) {
  // No caller sees new storage before the return, so unscheduled work on it
  // is held to an exit only by a barrier of its own.
  bool isPromised = !leaving.output || leaving.output->before.barrier;
  uint64_t declared = piece.before.empty() ? 0 : kExitBits;
  for (const Command *write : piece.before)
    declared &= (isPromised || write->task) && !write->isDroppable()
                    ? wanted.declared(*write)
                    : 0;
  return declared;
}

/// Unscheduled work is done only at the exits where the program says so. Gives
/// those, or at least the ones among `wanted`.
static uint64_t findPromised(const Device &device, const Command &write,
                             uint64_t wanted, const Descendants &found) {
  uint64_t done = found.actual(write.mark);
  // A pass may copy a result after its barrier: the return waits for the copy.
  if (write.sourceBarrier)
    done |= found.actual(write.sourceBarrier);
  // Work that is only repeated leaves the bytes that its like has promised.
  for (size_t earlier = write.commandsBefore; earlier-- && (wanted & ~done);) {
    const Command &other = device.commands[earlier];
    if (other.fingerprint == write.fingerprint && other.mark &&
        !other.writes.empty() && !write.writes.empty() &&
        other.writes.front().overlaps(write.writes.front()))
      done |= found.actual(other.mark);
  }
  return done & found.actual(write);
}

static void checkBatch(Leaving &leaving, const Device &after,
                       const Descendants &wanted, const Descendants &found,
                       ArrayRef<Event *> exits) {
  auto note = [&](Lateness &lateness, uint64_t late, Operation *write) {
    if (!late || lateness.write)
      return;
    Event *exit = exits[llvm::countr_zero(late)];
    lateness = {write, exit->kind == Event::Fence ? exit->op : nullptr};
  };
  uint64_t due = findDue(leaving, wanted);
  leaving.isDueAtReturn = due & kReturnBit;
  leaving.isDueAtAnExit |= (due & kExitBits) != 0;
  auto noteAll = [&](uint64_t done, Operation *write) {
    note(leaving.atReturn, due & ~done & kReturnBit, write);
    note(leaving.atEnd, due & ~done & kEndBit, write);
    note(leaving.atExit, due & ~done & kExitBits, write);
  };
  for (const LastWrites &piece : leaving.pieces) {
    uint64_t declared = findDeclared(leaving, piece, wanted);
    for (const Command *write : piece.after) {
      uint64_t done = found.actual(*write);
      noteAll(done, write->op);
      if (write->isDeviceWork && !write->task && declared &&
          !leaving.atDeclaredExit.write)
        done = findPromised(after, *write, declared, found);
      note(leaving.atDeclaredExit, declared & ~done, write->op);
    }
  }
  for (auto [fence, await] : leaving.fencesAfter)
    noteAll(fence ? found.actual(fence) : 0, await);
}

static bool report(Faults &faults, Machine &machine, StringRef name,
                   Lateness lateness, StringRef when) {
  if (lateness.write)
    faults.push_back(
        {Cause::UnfinishedStorage,
         (name + " may still be being written " + when).str(),
         {lateness.write, lateness.exit ? lateness.exit : machine.returnOp}});
  return lateness.write;
}

static std::vector<Leaving> collectLeaving(Machine &before, Machine &after,
                                           ArrayRef<Output> outputs) {
  DenseSet<Hash> droppable;
  for (const Command &command : before.device.commands)
    if (command.isDroppable())
      droppable.insert(command.fingerprint);

  std::vector<Leaving> all;
  for (const Output &output : outputs) {
    Span wanted = output.before.getSpan(), found = output.after.getSpan();
    if (!wanted.storage || !found.storage || output.isEarlier)
      continue;
    Leaving &leaving =
        all.emplace_back(Leaving{output.name, &output, found.storage,
                                 findPieces(wanted, found, droppable)});
    if (output.isHandedOver) {
      leaving.fencesBefore = findOutsideFences(before.device, wanted);
      leaving.fencesAfter = findOutsideFences(after.device, found);
    }
  }
  for (const auto &[storage, name] : after.callerStorage) {
    Storage *wanted = before.getOutsideStorage(storage->key);
    SmallVector<LastWrites, 1> pieces = findPieces(
        {wanted, 0, kUnbounded}, {storage, 0, kUnbounded}, droppable);
    // The caller does not look at the rest of what it gave away.
    if (wanted->consumer || wanted->isScratch)
      llvm::erase_if(
          pieces, [](const LastWrites &piece) { return piece.before.empty(); });
    // A callee answers for filling a buffer of its own.
    for (LastWrites &piece : pieces)
      llvm::erase_if(piece.after, [](const Command *write) {
        return write->kind == Command::Touch;
      });
    if (!pieces.empty())
      all.push_back(
          {"the storage of " + name, nullptr, storage, std::move(pieces)});
  }
  return all;
}

void compareReadiness(Machine &beforeRun, Machine &afterRun,
                      ArrayRef<Output> outputs, Faults &faults) {
  // Work on lent storage may be left to a timepoint in a hidden global. The
  // reference's own such timepoints promise nothing, as they may be removed.
  Caller before(beforeRun), after(afterRun, afterRun.carried.getArrayRef());
  std::vector<Leaving> all = collectLeaving(beforeRun, afterRun, outputs);
  SmallVector<Hash> keys(llvm::make_first_range(before.exits));
  for (size_t first = 0; first == 0 || first < keys.size();
       first += kExitsAtOnce) {
    if (afterRun.device.isOutOfTime(64 * afterRun.timeline.countReached()))
      return;
    ArrayRef<Hash> batch =
        ArrayRef(keys).drop_front(first).take_front(kExitsAtOnce);
    SmallVector<Event *> exits = after.getBatch(batch);
    Descendants wanted(beforeRun.timeline, before.getBatch(batch)),
        found(afterRun.timeline, exits);
    for (Leaving &leaving : all)
      checkBatch(leaving, afterRun.device, wanted, found, exits);
  }

  DenseSet<Storage *> reported, guarded;
  for (const Leaving &leaving : all) {
    auto check = [&](Lateness lateness, StringRef when) {
      return report(faults, afterRun, leaving.name, lateness, when);
    };
    StringRef atExit = "when the fence or timepoint that guards it is reached";
    bool isLate = false;
    if (const Output *output = leaving.output) {
      // That the host happened to wait for other results of the region is no
      // promise.
      bool isLeftToExit = output->isUnawaited && leaving.isDueAtAnExit;
      isLate = leaving.isDueAtReturn && !isLeftToExit
                   ? check(leaving.atReturn, "at the return")
                   : check(leaving.atExit, atExit);
      if (output->before.barrier)
        guarded.insert(leaving.storage);
    } else if (reported.contains(leaving.storage)) {
      continue;
    } else if (!guarded.contains(leaving.storage)) {
      isLate = check(leaving.atEnd,
                     "after the return and all the function's fences");
    }
    if (isLate || check(leaving.atDeclaredExit, atExit))
      reported.insert(leaving.storage);
  }
}

void checkReadiness(Machine &machine, Faults &faults) {
  Caller caller(machine);
  Descendants end(machine.timeline, caller.end);
  for (const Output &output : pairOutputs(machine, machine)) {
    Lateness lateness;
    if (Span span = output.after.getSpan(); span.storage && !output.isEarlier)
      span.storage->forEachHistory(span.offset, span.length,
                                   [&](History &history, Range) {
                                     for (const Command *write : history.writes)
                                       if (!end.actual(*write))
                                         lateness.write = write->op;
                                   });
    report(faults, machine, output.name, lateness,
           "at the return, and no fence or timepoint guards it");
  }
}

} // namespace weir::sim
