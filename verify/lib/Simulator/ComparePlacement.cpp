// Compares where two runs do their work. Work is matched by what it computes,
// since a pass may change its op.

#include "Simulator/Compare.h"

namespace weir::sim {

static bool allows(const Command &wanted, const Command &found) {
  return wanted.allowed[0].allows(found.place) ||
         wanted.allowed[1].allows(found.place);
}

static bool allowsDestination(const Command &wanted, const Command &found) {
  return wanted.destination->allows(
      found.destination->device ? *found.destination : found.place);
}

/// Equal work may be wanted in several places, and some of it may be dropped.
/// So a fault is work where none was wanted, while a wanted place has none.
/// Gives the wanted and the stray command of each.
static SmallVector<std::pair<const Command *, const Command *>>
findStrays(Machine &before, Machine &after,
           function_ref<bool(const Command &)> counts,
           function_ref<bool(const Command &, const Command &)> accepts) {
  struct Work {
    SmallVector<std::pair<const Command *, bool>, 1> wanted;
    const Command *stray = nullptr;
  };
  MapVector<Hash, Work> works;
  for (const Command &command : before.device.commands) {
    if (!counts(command))
      continue;
    auto &wanted = works[command.fingerprint].wanted;
    if (llvm::none_of(wanted, [&](auto entry) {
          return llvm::equal(entry.first->allowed, command.allowed) &&
                 entry.first->destination == command.destination;
        }))
      wanted.emplace_back(&command, false);
  }
  for (const Command &command : after.device.commands) {
    auto found = works.find(command.fingerprint);
    if (!counts(command) || found == works.end())
      continue;
    bool isWanted = false;
    for (auto &[wanted, isMet] : found->second.wanted)
      if (accepts(*wanted, command))
        isWanted = isMet = true;
    if (!isWanted)
      found->second.stray = &command;
  }
  SmallVector<std::pair<const Command *, const Command *>> strays;
  for (const auto &[fingerprint, work] : works)
    for (auto [wanted, isMet] : work.wanted)
      if (work.stray && !isMet)
        strays.emplace_back(wanted, work.stray);
  return strays;
}

/// The fills, copies and constants of which `after` has fewer.
static SmallVector<const Command *> findFolded(Machine &before,
                                               Machine &after) {
  DenseMap<Hash, int64_t> missing;
  for (const Command &command : before.device.commands)
    ++missing[command.fingerprint];
  for (const Command &command : after.device.commands)
    --missing[command.fingerprint];
  SmallVector<const Command *> folded;
  for (const Command &command : before.device.commands)
    if (command.isDeviceWork && command.kind <= Command::Constant &&
        missing.lookup(command.fingerprint) > 0)
      folded.push_back(&command);
  return folded;
}

/// Folds join fills, turn a write of a whole resource into a splat or a clone,
/// and turn a constant or a clone into a splat. What they make may equal other
/// work by chance.
static bool mayStandFor(const Command &stray, const Command &folded) {
  if (stray.kind > Command::Copy || !allows(folded, stray))
    return false;
  uint64_t length = folded.countWrittenBytes();
  if (folded.isGuardedByAsserts || !folded.tiedCopies.empty())
    return length <= stray.countWrittenBytes();
  return folded.kind != Command::Fill && stray.kind == Command::Fill &&
         length == stray.countWrittenBytes();
}

void comparePlacement(Machine &before, Machine &after, Faults &faults) {
  if (llvm::none_of(before.device.commands, [](const Command &command) {
        return command.place.device || command.destination;
      }))
    return;
  // Work on no bytes computes nothing by which to match it.
  auto isWork = [](const Command &command) {
    return command.isDeviceWork &&
           (command.kind > Command::Copy || command.countWrittenBytes());
  };
  auto strays = findStrays(before, after, isWork, allows);
  SmallVector<const Command *> folded;
  if (!strays.empty())
    folded = findFolded(before, after);
  for (auto [wanted, stray] : strays)
    if (llvm::none_of(folded, [&](const Command *command) {
          return mayStandFor(*stray, *command);
        }))
      return faults.push_back(
          {Cause::OtherDevice,
           describe(wanted->op) +
               (stray->place.device
                    ? " runs on another device or queue than it was given"
                    : " has lost the device that it was given"),
           {wanted->op, stray->op}});

  auto isTransfer = [](const Command &command) {
    return command.destination.has_value();
  };
  for (auto [wanted, stray] :
       findStrays(before, after, isTransfer, allowsDestination))
    return faults.push_back(
        {Cause::OtherDestination,
         describe(wanted->op) + " puts its result on another device",
         {wanted->op, stray->op}});
}

} // namespace weir::sim
