// When the storage that leaves a function must be finished.
//
// An exit is a fence that the program signals or a timepoint that it hands out.
// Storage that the reference has finished at its return is due then. Otherwise
// it is due at each exit that follows its writes, or its barrier, there.

#include "Simulator/Compare.h"

namespace weir::sim {
namespace {

/// A finished run, as its caller sees it.
class Caller {
public:
  explicit Caller(Machine &machine);

  /// A write to `span` that `event` does not follow. Null if there is none.
  /// Writes by the outside count only if the program handed the storage over.
  Operation *findUnfinished(Span span, Event *event, bool isHandedOver);
  Event *getExit(Hash key);

  Machine &machine;
  MapVector<Hash, Event *> exits;
  /// The return, and the return together with all exits.
  Event *returned, *end;
  /// The signatures of writes that need not be finished.
  DenseSet<Hash> excused;
};

} // namespace

Caller::Caller(Machine &machine) : machine(machine) {
  SmallVector<Event *> all;
  for (auto [key, event] : machine.device.sharedFences) {
    if (!event || event->isOpen() || !event->isReached())
      continue;
    exits[key] = event;
    all.push_back(event);
  }
  returned = machine.timeline.joinWithHost({});
  end = machine.timeline.joinWithHost(all);
}

Event *Caller::getExit(Hash key) {
  Event *exit = exits.lookup(key);
  return exit ? exit : returned;
}

Operation *Caller::findUnfinished(Span span, Event *event, bool isHandedOver) {
  Device &device = machine.device;
  Operation *found = nullptr;
  span.storage->forEachHistory(span.offset, span.length, [&](History &history) {
    for (const Command *write : history.writes)
      if (!found && !excused.contains(write->fingerprint) &&
          !device.precedes(*write, event))
        found = write->op;
  });
  if (!found && isHandedOver)
    device.forEachOutsideWrite(
        span, device.trace.size(),
        [&](Event *fence) { return machine.timeline.precedes(fence, event); },
        [&](const OutsideWrite &write) { found = write.await; });
  return found;
}

static void report(Faults &faults, Operation *write, Machine &machine,
                   const Twine &name, StringRef when, Operation *op = nullptr) {
  faults.push_back({"race",
                    (name + " may still be being written " + when).str(),
                    {write, op ? op : machine.returnOp}});
}

static void compareOutput(Caller &before, Caller &after, const Output &output,
                          Faults &faults) {
  Span wanted = output.before.getSpan(), found = output.after.getSpan();
  Event *barrier = output.before.barrier;
  auto isDue = [&](Event *event) {
    return before.machine.timeline.precedes(barrier, event) &&
           !before.findUnfinished(wanted, event, output.isHandedOver);
  };
  // That the host happened to wait for other results of the region is no
  // promise.
  bool isLeftToExit =
      output.isUnawaited &&
      llvm::any_of(llvm::make_second_range(before.exits), isDue);
  if (isDue(before.returned) && !isLeftToExit) {
    if (Operation *write =
            after.findUnfinished(found, after.returned, output.isHandedOver))
      report(faults, write, after.machine, output.name, "at the return");
    return;
  }
  for (auto [key, event] : before.exits) {
    if (!isDue(event))
      continue;
    Event *exit = after.getExit(key);
    if (Operation *write =
            after.findUnfinished(found, exit, output.isHandedOver))
      return report(faults, write, after.machine, output.name,
                    "when the fence or timepoint that guards it is reached",
                    exit->kind == Event::Fence ? exit->op : nullptr);
  }
}

void compareReadiness(Machine &beforeRun, Machine &afterRun,
                      ArrayRef<Output> outputs, Faults &faults) {
  Caller before(beforeRun), after(afterRun);
  // A write that may be dropped may also be late.
  auto isDroppable = [](const Write &write) { return write.droppable; };
  for (const Command &command : beforeRun.device.commands)
    if (llvm::any_of(command.writes, isDroppable))
      after.excused.insert(command.fingerprint);
  if (!after.excused.empty())
    for (const Command &command : beforeRun.device.commands)
      if (llvm::none_of(command.writes, isDroppable))
        after.excused.erase(command.fingerprint);

  DenseSet<Storage *> checked;
  for (const Output &output : outputs) {
    if (!output.before.storage || !output.after.storage)
      continue;
    size_t known = faults.size();
    compareOutput(before, after, output, faults);
    if (faults.size() != known || output.before.barrier)
      checked.insert(output.after.storage);
  }
  for (const auto &[storage, name] : afterRun.callerStorage) {
    if (checked.contains(storage))
      continue;
    Operation *write =
        after.findUnfinished({storage, 0, kUnbounded}, after.end, false);
    Span wanted = {beforeRun.getOutsideStorage(storage->key), 0, kUnbounded};
    if (write && !before.findUnfinished(wanted, before.end, false))
      report(faults, write, afterRun, "the storage of " + name,
             "after the return and all the function's fences");
  }
}

void checkReadiness(Machine &machine, Faults &faults) {
  Caller caller(machine);
  for (const Output &output : pairOutputs(machine, machine))
    if (output.after.storage)
      if (Operation *write =
              caller.findUnfinished(output.after.getSpan(), caller.end, false))
        report(faults, write, machine, output.name,
               "at the return, and no fence or timepoint guards it");
}

} // namespace weir::sim
