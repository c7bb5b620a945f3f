// Compares what two runs do at the boundary: effects, collectives and signals.

#include "Simulator/Compare.h"

namespace weir::sim {

std::string describe(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    if (auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
      return ("the call to @" + callee.getLeafReference().getValue()).str();
  return formatv("'{0}'", op->getName());
}

namespace {
struct Alignment {
  EffectPairs pairs;
  /// For each length of the reference's trace, the last assert within it: where
  /// it is in the other trace, from 1, and its op there.
  std::vector<std::pair<size_t, Operation *>> lastAssert = {{0, nullptr}};
};
} // namespace

static bool haveSameArguments(const Effect &left, const Effect &right) {
  return left.scalars == right.scalars &&
         llvm::all_of(llvm::zip(left.handles, right.handles), [](auto pair) {
           auto [one, other] = pair;
           return !one || !other || one == other;
         });
}

static void compareBytes(const Effect &wanted, const Effect &found,
                         Faults &faults) {
  if (found.readsUnwritten)
    faults.push_back({Cause::UnwrittenBytes,
                      describe(wanted.op) + " is given unwritten bytes",
                      {wanted.op, found.op}});
  else if (found.contents != wanted.contents)
    faults.push_back({Cause::OtherEffectBytes,
                      describe(wanted.op) + " is given other bytes",
                      {wanted.op, found.op}});
}

static Fault describeMismatch(const Effect &wanted, const Effect *found) {
  if (!found)
    return {Cause::LostEffect, describe(wanted.op) + " is lost", {wanted.op}};
  if (found->name == wanted.name)
    return {Cause::OtherEffectArguments,
            describe(wanted.op) + " sees other arguments or globals",
            {wanted.op, found->op}};
  return {Cause::ReplacedEffect,
          describe(found->op) + " happens in place of " + describe(wanted.op),
          {wanted.op, found->op}};
}

static std::optional<Alignment> alignTraces(ArrayRef<Effect> before,
                                            ArrayRef<Effect> after,
                                            Faults &faults,
                                            Faults &byteFaults) {
  // Once a passing assert is gone, it is unclear which of those left is which.
  bool isAnyDropped = before.size() != after.size();
  Alignment alignment;
  size_t next = 0;
  for (const Effect &wanted : before) {
    alignment.lastAssert.push_back(alignment.lastAssert.back());
    const Effect *found = next < after.size() ? &after[next] : nullptr;
    if (found && found->name == wanted.name &&
        haveSameArguments(wanted, *found)) {
      ++next;
      if (wanted.passes && isAnyDropped)
        continue;
      alignment.pairs.emplace_back(&wanted, found);
      if (wanted.isAssert)
        alignment.lastAssert.back() = {next, found->op};
      // After a failed assert, an asynchronous effect may never start.
      if (byteFaults.empty() && wanted.event->isReached() &&
          found->event->isReached())
        compareBytes(wanted, *found, byteFaults);
    } else if (!wanted.passes) {
      // One that passes may be dropped: folding may show that it always does.
      faults.push_back(describeMismatch(wanted, found));
      return std::nullopt;
    }
  }
  if (next == after.size())
    return alignment;
  faults.push_back({Cause::AddedEffect,
                    describe(after[next].op) + " is added, or comes too late",
                    {after[next].op}});
  return std::nullopt;
}

static void compareAssertOrder(Device &before, Device &after,
                               const Alignment &alignment, Faults &faults) {
  if (!alignment.lastAssert.back().first)
    return;
  // Of equal work, the earliest decides.
  DenseMap<Hash, size_t> earliest;
  DenseMap<Hash, int64_t> missing;
  for (const Command &command : before.commands) {
    earliest.try_emplace(command.fingerprint, command.effectsBefore);
    missing[command.fingerprint] += command.isGuardedByAsserts;
  }
  SmallVector<std::pair<const Command *, Operation *>> early;
  for (const Command &command : after.commands) {
    auto [position, assertion] =
        alignment.lastAssert[earliest.lookup(command.fingerprint)];
    if (command.effectsBefore >= position)
      --missing[command.fingerprint];
    else if (command.isGuardedByAsserts)
      early.emplace_back(&command, assertion);
  }
  // If all of it also comes in time, the early work is equal by chance.
  for (auto [command, assertion] : early)
    if (missing[command->fingerprint] > 0)
      return faults.push_back(
          {Cause::WorkBeforeAssert,
           describe(command->op) +
               " is submitted before an assert that it followed",
           {assertion, command->op}});
}

/// After a failed assert, `after` may not have issued the last of them yet.
static void compareCollectives(Device &before, Device &after, bool isAborted,
                               Faults &faults) {
  for (const auto &[channel, issued] : after.channels)
    before.channels[channel];
  for (const auto &[channel, wanted] : before.channels) {
    const std::vector<const Command *> &issued = after.channels[channel];
    auto [left, right] = std::ranges::mismatch(
        wanted, issued, {}, &Command::fingerprint, &Command::fingerprint);
    if (right != issued.end() || (left != wanted.end() && !isAborted))
      faults.push_back(
          {Cause::OtherCollectives,
           "the collectives on a channel differ in number, order or data",
           {left == wanted.end() ? nullptr : (*left)->op,
            right == issued.end() ? nullptr : (*right)->op}});
  }
}

static void compareSignals(Device &before, Device &after, Faults &faults) {
  for (auto [key, fence] : before.sharedFences) {
    Event *other = after.sharedFences.lookup(key);
    bool isLost =
        other ? other->isOpen() && other->key == key
              : !after.sharedFences.contains(key) && fence && fence->key == key;
    if (isLost && fence && !fence->isOpen())
      faults.push_back(
          {Cause::LostSignal, "a fence is never signalled", {fence->op}});
  }
  for (auto [key, fence] : after.sharedFences) {
    Event *other = before.sharedFences.lookup(key);
    if (fence && fence->key == key && fence->signalled &&
        (other ? other->isOpen() && other->key == key
               : !before.sharedFences.contains(key)))
      faults.push_back({Cause::AddedSignal,
                        "a fence is signalled that is the outside's to signal",
                        {fence->op}});
  }
}

/// A signal by the host keeps its place among the effects and its like.
static void compareSignalOrder(Device &before, Device &after, Faults &faults) {
  auto last = after.signals.begin();
  for (auto &[key, wanted] : before.signals) {
    auto found = after.signals.find(key);
    if (!wanted.isByHost || found == after.signals.end())
      continue;
    if (found->second.history != wanted.history ||
        (found->second.isByHost && found < std::exchange(last, found)))
      return faults.push_back(
          {Cause::MovedSignal,
           "a fence is signalled at another point among the host's effects",
           {wanted.op, found->second.op}});
  }
}

std::optional<EffectPairs> compareEffects(Machine &before, Machine &after,
                                          Faults &faults, Faults &byteFaults) {
  std::optional<Alignment> alignment =
      alignTraces(before.device.trace, after.device.trace, faults, byteFaults);
  if (!alignment)
    return std::nullopt;
  compareAssertOrder(before.device, after.device, *alignment, faults);
  compareCollectives(before.device, after.device, before.isAborted(),
                     byteFaults);
  compareSignals(before.device, after.device, faults);
  compareSignalOrder(before.device, after.device, faults);
  return std::move(alignment->pairs);
}

} // namespace weir::sim
