#include "Simulator/Compare.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir::sim {

static bool isAsynchronous(Operation *op) {
  auto aware = dyn_cast_if_present<TimelineAwareOpInterface>(op);
  return stream::getCompletion(op) || (aware && aware.getSignalFence());
}

std::vector<Output> pairOutputs(Machine &before, Machine &after) {
  std::vector<Output> outputs;
  for (auto [position, type] :
       llvm::enumerate(before.program.function.getResultTypes())) {
    Value result = before.returnOp->getOperand(position);
    if (auto exported = result.getDefiningOp<stream::TensorExportOp>())
      result = exported.getSource();
    outputs.push_back({"result " + std::to_string(position), type,
                       before.results[position], after.results[position],
                       /*isHandedOver=*/true,
                       isAsynchronous(result.getDefiningOp())});
  }
  for (auto &[name, global] : after.globals)
    before.getGlobal(name, global.type);
  for (auto &[name, global] : before.globals) {
    Datum other = after.getGlobal(name, global.type);
    outputs.push_back({("@" + name).str(), global.type, global.datum, other,
                       global.isStored || after.globals[name].isStored});
  }
  return outputs;
}

static std::string describe(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    if (auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
      return ("the call to @" + callee.getLeafReference().getValue()).str();
  return formatv("'{0}'", op->getName());
}

namespace {
/// For each length of the reference's trace, the last assert within it: where
/// it is in the other trace, from 1, and its op there.
using AssertsPassed = std::vector<std::pair<size_t, Operation *>>;
} // namespace

static std::optional<AssertsPassed> alignTraces(ArrayRef<Effect> before,
                                                ArrayRef<Effect> after,
                                                Faults &faults,
                                                Faults &byteFaults) {
  // Once a passing assert is gone, it is unclear which of those left is which.
  bool isAnyDropped = before.size() != after.size();
  AssertsPassed passed(1);
  size_t next = 0;
  for (const Effect &wanted : before) {
    passed.push_back(passed.back());
    const Effect *found = next < after.size() ? &after[next] : nullptr;
    bool isSameOp = found && found->name == wanted.name;
    if (isSameOp && found->scalars == wanted.scalars) {
      ++next;
      if (wanted.isAssert && !(wanted.passes && isAnyDropped))
        passed.back() = {next, found->op};
      if (found->contents != wanted.contents && byteFaults.empty())
        byteFaults.push_back({"effect",
                              describe(wanted.op) + " is given other bytes",
                              {wanted.op, found->op}});
      continue;
    }
    // Folding may have shown that it always passes.
    if (wanted.passes)
      continue;
    if (!found)
      faults.push_back(
          {"effect", describe(wanted.op) + " is lost", {wanted.op}});
    else
      faults.push_back(
          {"effect",
           isSameOp ? describe(wanted.op) + " sees other arguments or globals"
                    : describe(found->op) + " happens in place of " +
                          describe(wanted.op),
           {wanted.op, found->op}});
    return std::nullopt;
  }
  if (next == after.size())
    return passed;
  faults.push_back({"effect",
                    describe(after[next].op) + " is added, or comes too late",
                    {after[next].op}});
  return std::nullopt;
}

static void compareAssertOrder(Device &before, Device &after,
                               const AssertsPassed &passed, Faults &faults) {
  if (!passed.back().first)
    return;
  // Of equal work, the earliest decides.
  DenseMap<Hash, size_t> earliest;
  DenseMap<Hash, int64_t> missing;
  for (const Command &command : before.commands)
    if (command.isGuardedByAsserts) {
      earliest.try_emplace(command.fingerprint, command.effectsBefore);
      ++missing[command.fingerprint];
    }
  SmallVector<std::pair<const Command *, Operation *>> early;
  for (const Command &command : after.commands) {
    if (!command.isGuardedByAsserts)
      continue;
    auto [position, assertion] = passed[earliest.lookup(command.fingerprint)];
    if (command.effectsBefore < position)
      early.emplace_back(&command, assertion);
    else
      --missing[command.fingerprint];
  }
  // If all of it also comes in time, the early work is equal by chance.
  for (auto [command, assertion] : early)
    if (missing[command->fingerprint] > 0)
      return faults.push_back(
          {"effect",
           describe(command->op) +
               " is submitted before an assert that it followed",
           {assertion, command->op}});
}

static void compareCollectives(Device &before, Device &after, Faults &faults) {
  for (const auto &[channel, issued] : after.channels)
    before.channels[channel];
  for (const auto &[channel, wanted] : before.channels) {
    const std::vector<const Command *> &issued = after.channels[channel];
    auto [left, right] = std::ranges::mismatch(
        wanted, issued, {}, &Command::fingerprint, &Command::fingerprint);
    Fault fault = {"effect", "the collectives on a channel differ in number, "
                             "order or data"};
    if (left != wanted.end())
      fault.ops.push_back((*left)->op);
    if (right != issued.end())
      fault.ops.push_back((*right)->op);
    if (!fault.ops.empty())
      faults.push_back(std::move(fault));
  }
}

static void compareSignals(Device &before, Device &after, Faults &faults) {
  for (auto [key, fence] : before.sharedFences) {
    Event *other = after.sharedFences.lookup(key);
    bool isLost =
        other ? other->isOpen() && other->key == key
              : !after.sharedFences.contains(key) && fence && fence->key == key;
    if (isLost && fence && !fence->isOpen()) {
      faults.push_back({"effect", "a fence is never signalled"});
      if (fence->op)
        faults.back().ops.push_back(fence->op);
    }
  }
  for (auto [key, fence] : after.sharedFences) {
    Event *other = before.sharedFences.lookup(key);
    if (fence && fence->key == key && fence->signalled &&
        (other ? other->isOpen() && other->key == key
               : !before.sharedFences.contains(key)))
      faults.push_back({"effect",
                        "a fence is signalled that is the outside's to signal",
                        {fence->op}});
  }
}

bool compareEffects(Machine &before, Machine &after, Faults &faults,
                    Faults &byteFaults) {
  std::optional<AssertsPassed> passed =
      alignTraces(before.device.trace, after.device.trace, faults, byteFaults);
  if (!passed)
    return false;
  compareAssertOrder(before.device, after.device, *passed, faults);
  compareCollectives(before.device, after.device, byteFaults);
  compareSignals(before.device, after.device, faults);
  return true;
}

static void compareStorage(const Twine &name, const Datum &before,
                           const Datum &after, Operation *returnOp,
                           Faults &faults) {
  // Outside storage is as long as either run says. If neither does, a few bytes
  // tell one pattern from another.
  uint64_t size = before.isSized ? before.size
                  : after.isSized
                      ? after.size
                      : std::max({before.storage->extent, after.storage->extent,
                                  uint64_t(8)});
  if (after.isSized && after.size != size)
    return faults.push_back({"value",
                             formatv("{0} has {1} bytes instead of {2}",
                                     name.str(), after.size, size),
                             {returnOp}});
  ArrayRef<uint8_t> bytes = after.storage->getBytes(after.offset, size);
  std::optional<uint64_t> at =
      before.storage->findDifference(before.offset, bytes);
  if (!at)
    return;
  Fault fault = {"value",
                 formatv("byte {0} of {1} is {2:x2} instead of {3:x2}", *at,
                         name.str(), bytes[*at],
                         before.storage->getBytes(before.offset + *at, 1)[0])};
  after.storage->forEachHistory(after.offset + *at, 1, [&](History &history) {
    if (!history.writes.empty())
      fault.ops.push_back(history.writes.back()->op);
  });
  fault.ops.push_back(returnOp);
  faults.push_back(std::move(fault));
}

void compareValues(Machine &before, Machine &after, ArrayRef<Output> outputs,
                   Faults &faults) {
  for (const Output &output : outputs) {
    if (isEvent(output.type) || !output.isHandedOver)
      continue;
    if (output.before.storage && output.after.storage)
      compareStorage(output.name, output.before, output.after, after.returnOp,
                     faults);
    else if (output.before.storage || output.after.storage ||
             !APInt::isSameValue(canonicalize(output.before.bits, output.type),
                                 canonicalize(output.after.bits, output.type)))
      faults.push_back({"value",
                        formatv("{0} is {1} instead of {2}", output.name,
                                print(output.after, output.type),
                                print(output.before, output.type)),
                        {after.returnOp}});
  }
  for (const auto &[storage, name] : after.callerStorage)
    before.getOutsideStorage(storage->key, name);
  for (const auto &[storage, name] : before.callerStorage) {
    Datum wanted, found;
    wanted.storage = storage;
    found.storage = after.getOutsideStorage(storage->key);
    if (storage->writtenEnd || found.storage->writtenEnd ||
        storage->pattern != found.storage->pattern)
      compareStorage("the storage of " + name, wanted, found, after.returnOp,
                     faults);
  }
}

Operation *findFirstDifference(Machine &before, Machine &after) {
  DenseSet<Hash> computed;
  for (const Command &command : before.device.commands)
    computed.insert(command.fingerprint);
  for (const Command &command : after.device.commands)
    if (command.isDeviceWork && !computed.contains(command.fingerprint))
      return command.op;
  return nullptr;
}

void comparePlacement(Machine &before, Machine &after, Faults &faults) {
  auto allows = [](const Command *wanted, const Command &found) {
    return wanted->allowed[0].allows(found.place) ||
           wanted->allowed[1].allows(found.place);
  };
  auto isPlaced = [](const Command &command) {
    return command.allowed[0].device && command.allowed[1].device;
  };
  if (llvm::none_of(before.device.commands, isPlaced))
    return;

  // Equal work may be wanted in several places, and some of it may be dropped.
  // So a fault is work where none was wanted, while a wanted place has none.
  struct Work {
    SmallVector<std::pair<const Command *, bool>, 1> wanted;
    const Command *stray = nullptr;
  };
  MapVector<Hash, Work> works;
  for (const Command &command : before.device.commands) {
    if (!command.isDeviceWork)
      continue;
    auto &wanted = works[command.fingerprint].wanted;
    if (llvm::none_of(wanted, [&](auto entry) {
          return llvm::equal(entry.first->allowed, command.allowed);
        }))
      wanted.emplace_back(&command, false);
  }
  for (const Command &command : after.device.commands) {
    auto found = works.find(command.fingerprint);
    if (!command.isDeviceWork || found == works.end())
      continue;
    bool isWanted = false;
    for (auto &[wanted, isMet] : found->second.wanted)
      if (allows(wanted, command))
        isWanted = isMet = true;
    if (!isWanted)
      found->second.stray = &command;
  }
  // Folds join fills, turn a write of a whole resource into a splat or a clone,
  // and turn a constant or a clone into a splat. What they make may equal other
  // work by chance.
  DenseMap<Hash, int64_t> missing;
  for (const Command &command : before.device.commands)
    ++missing[command.fingerprint];
  for (const Command &command : after.device.commands)
    --missing[command.fingerprint];
  auto replacesWrite = [&](const Command &stray) {
    if (stray.kind != Command::Fill && stray.kind != Command::Copy)
      return false;
    return llvm::any_of(before.device.commands, [&](const Command &write) {
      if (!allows(&write, stray) || missing.lookup(write.fingerprint) <= 0)
        return false;
      auto strayLength = stray.writes.front().length;
      if (isa<stream::AsyncFillOp, stream::AsyncUpdateOp, stream::AsyncCopyOp>(
              write.op))
        return write.writes.front().length <= strayLength;
      return isa<stream::AsyncConstantOp, stream::AsyncCloneOp>(write.op) &&
             stray.kind == Command::Fill &&
             write.writes.front().length == strayLength;
    });
  };
  for (const auto &[fingerprint, work] : works)
    for (auto [wanted, isMet] : work.wanted)
      if (work.stray && !isMet && !replacesWrite(*work.stray))
        return faults.push_back(
            {"placement",
             describe(wanted->op) +
                 (work.stray->place.device
                      ? " runs on another device or queue than it was given"
                      : " has lost the device that it was given"),
             {wanted->op, work.stray->op}});
}

} // namespace weir::sim
