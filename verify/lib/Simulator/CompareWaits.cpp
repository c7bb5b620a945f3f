// Compares what two runs wait for of the outside.
//
// An outside moment is the signal of a fence that the program does not signal,
// or the end of an asynchronous call. An action is an effect, a signal, or the
// return. Each action must still follow the moments that it is declared to
// follow, and must not wait for a fence that the reference awaits only later:
// the outside may signal that fence in answer to the action.

#include "Simulator/Compare.h"
#include "Simulator/Reach.h"

namespace weir::sim {
namespace {

struct Action {
  Operation *op;
  Event *before, *after;
  /// When each host handed it to a callee, if that is how the outside sees it.
  uint64_t sharedBefore = 0, sharedAfter = 0;
  bool mayWaitLonger = false;
};

struct Access {
  const Command *command;
  Hash storage;
  bool isWrite;
};

class WaitChecker {
public:
  WaitChecker(Machine &before, Machine &after, const EffectPairs &effects);

  void check(Faults &faults);

private:
  void collectActions(const EffectPairs &effects);
  void collectAccesses();
  /// Whether nothing depends on what this access of `after` finds.
  bool isIdle(const Command &command);
  void checkActions(size_t first, const Ancestors &wanted,
                    const Ancestors &found, Faults &faults);
  void checkAccesses(uint64_t fences, const Ancestors &wanted,
                     const Ancestors &found, Faults &faults);

  Machine &before, &after;
  /// The moments in each run, fences first. Null where a run lacks one.
  std::vector<Event *> momentsBefore, momentsAfter;
  size_t fenceCount = 0;
  std::vector<Action> actions;
  /// To outside storage. Those of the reference whose results are used.
  std::vector<Access> accessesBefore, accessesAfter;
  /// The fingerprints of the reference's accesses.
  DenseSet<Hash> usedWork, unusedWork;
};

} // namespace

WaitChecker::WaitChecker(Machine &before, Machine &after,
                         const EffectPairs &effects)
    : before(before), after(after) {
  SetVector<Hash> keys;
  for (Machine *machine : {&before, &after})
    for (auto [key, fence] : machine->device.sharedFences)
      if (fence && fence->key == key && fence->outsideSignalled)
        keys.insert(key);
  for (Hash key : keys) {
    // A transformation may hand a callee a timepoint in place of a fence.
    Event *wanted = before.device.sharedFences.lookup(key),
          *found = after.device.sharedFences.lookup(key);
    if ((wanted && wanted->key != key) || (found && found->key != key))
      continue;
    momentsBefore.push_back(wanted);
    momentsAfter.push_back(found);
  }
  fenceCount = momentsBefore.size();
  for (auto [wanted, found] : effects) {
    if (wanted->event->kind != Event::Task)
      continue;
    momentsBefore.push_back(wanted->event);
    momentsAfter.push_back(found->event);
  }
  if (momentsBefore.empty())
    return;
  collectActions(effects);
  // What the reference would have done after a failed assert is unknown.
  if (fenceCount && !before.isAborted())
    collectAccesses();
}

void WaitChecker::collectActions(const EffectPairs &effects) {
  for (auto [wanted, found] : effects)
    actions.push_back({.op = found->op,
                       .before = wanted->event,
                       .after = found->event,
                       .mayWaitLonger = wanted->isAssert});
  for (auto [key, wanted] : before.device.sharedFences) {
    Event *found = after.device.sharedFences.lookup(key);
    if (wanted && found && !wanted->isOpen() && !found->isOpen())
      actions.push_back({found->kind == Event::Fence ? found->op : nullptr,
                         wanted, found, before.device.sharedAt.lookup(key),
                         after.device.sharedAt.lookup(key)});
  }
  if (!before.isAborted())
    actions.push_back({after.returnOp, before.returned, after.returned});
  llvm::erase_if(actions, [](const Action &action) {
    return !action.before->isReached() || !action.after->isReached();
  });
}

/// Whether the op of `command` has results, and none of them is used.
static bool isUnused(Program &program, const Command &command) {
  return command.kind <= Command::Kernel && command.op->getNumResults() &&
         llvm::none_of(command.op->getResults(),
                       [&](Value result) { return program.isUsed(result); });
}

void WaitChecker::collectAccesses() {
  for (const Command &command : before.device.commands)
    command.forEachAccess([&](Span span, bool isWrite) {
      if (!span.length || !span.storage->isOutside() || span.storage->lentUntil)
        return;
      if (isUnused(before.program, command)) {
        unusedWork.insert(command.fingerprint);
        return;
      }
      usedWork.insert(command.fingerprint);
      accessesBefore.push_back({&command, span.storage->key, isWrite});
    });
  for (const Command &command : after.device.commands)
    command.forEachAccess([&](Span span, bool isWrite) {
      // What a blocking effect must wait for is checked with the actions.
      if (span.length && span.storage->isOutside() &&
          (command.kind != Command::Observe || command.task))
        accessesAfter.push_back({&command, span.storage->key, isWrite});
    });
}

bool WaitChecker::isIdle(const Command &command) {
  // A command without results does not show whether it is used.
  return isUnused(after.program, command) ||
         (unusedWork.contains(command.fingerprint) &&
          (!usedWork.contains(command.fingerprint) ||
           !command.op->getNumResults()));
}

static std::string describe(const Action &action) {
  if (!action.op)
    return "a fence or timepoint that leaves the function";
  return action.after->kind == Event::Fence
             ? "the signal of " + describe(action.op)
             : describe(action.op);
}

/// The bits that stand for fences, in the batch of moments from `first` on.
static uint64_t getFenceBits(size_t fenceCount, size_t first) {
  return llvm::maskTrailingOnes<uint64_t>(
      std::min(kEventsAtOnce, fenceCount - std::min(fenceCount, first)));
}

void WaitChecker::checkActions(size_t first, const Ancestors &wanted,
                               const Ancestors &found, Faults &faults) {
  ClockMask awaited(
      ArrayRef(momentsBefore).drop_front(first).take_front(kEventsAtOnce),
      &Event::awaitedAt);
  uint64_t fences = getFenceBits(fenceCount, first);
  for (const Action &action : actions) {
    uint64_t kept =
        found.actual(action.after) | found.seen.upTo(action.sharedAfter);
    if (wanted.declared(action.before) & ~kept)
      return faults.push_back(
          {Cause::LostWait,
           describe(action) + " no longer waits for a fence or a call that it "
                              "waited for",
           {action.op ? action.op : after.returnOp}});
    uint64_t allowed =
        wanted.actual(action.before) |
        awaited.upTo(std::max(action.before->issuedAt, action.sharedBefore));
    if (!action.mayWaitLonger && (kept & fences & ~allowed))
      return faults.push_back(
          {Cause::AddedWait,
           describe(action) + " waits for a fence that it did not wait for, "
                              "and that may never be signalled before it",
           {action.op ? action.op : after.returnOp}});
  }
}

/// Storage that the reference uses only after a fence is written until then.
void WaitChecker::checkAccesses(uint64_t fences, const Ancestors &wanted,
                                const Ancestors &found, Faults &faults) {
  DenseMap<Hash, uint64_t> due;
  for (const Access &access : accessesBefore)
    due.try_emplace(access.storage, fences).first->second &=
        wanted.declared(*access.command);
  for (auto [command, storage, isWrite] : accessesAfter)
    if (uint64_t bits = due.lookup(storage);
        bits && (bits & ~found.actual(*command)) && !isIdle(*command))
      return faults.push_back({Cause::OutsideStillWriting,
                               describeEarlyAccess(*command, isWrite),
                               {command->op}});
}

void WaitChecker::check(Faults &faults) {
  size_t known = faults.size();
  for (size_t first = 0;
       first < momentsBefore.size() && faults.size() == known &&
       !after.device.isOutOfTime(64 * after.timeline.countReached());
       first += kEventsAtOnce) {
    auto getBatch = [&](ArrayRef<Event *> moments) {
      return moments.drop_front(first).take_front(kEventsAtOnce);
    };
    Ancestors wanted(before.timeline, getBatch(momentsBefore)),
        found(after.timeline, getBatch(momentsAfter));
    // A race says more, and is often the reason for a lost wait.
    if (uint64_t fences = getFenceBits(fenceCount, first))
      checkAccesses(fences, wanted, found, faults);
    if (faults.size() == known)
      checkActions(first, wanted, found, faults);
  }
}

void compareWaits(Machine &before, Machine &after, const EffectPairs &effects,
                  Faults &faults) {
  WaitChecker(before, after, effects).check(faults);
  // No wait runs out here, but one with another limit may elsewhere.
  for (auto [limit, op] : after.waitLimits)
    if (!before.waitLimits.empty() && !before.waitLimits.contains(limit))
      return faults.push_back({Cause::OtherEffectArguments,
                               describe(op) + " has another time limit",
                               {op}});
}

} // namespace weir::sim
