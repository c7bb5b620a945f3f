// Cost figures that follow from the commands of a finished run.

#include "Simulator/Device.h"

namespace weir::sim {

/// The most runs of commands that `belongs` accepts on any path of data
/// dependences. A run ends at a command that `interrupts` accepts. Others could
/// join the runs on either side of them.
static uint64_t countRuns(ArrayRef<const Command *> commands,
                          function_ref<bool(const Command &)> belongs,
                          function_ref<bool(const Command &)> interrupts) {
  // Twice the number of runs, less one while the last is still going.
  std::vector<uint64_t> levels(commands.size());
  uint64_t highest = 0;
  for (const Command *command : commands) {
    uint64_t &level = levels[command->position];
    for (const Command *source : command->sources)
      level = std::max(level, levels[source->position]);
    if (level % 2 ? interrupts(*command) : belongs(*command))
      ++level;
    highest = std::max(highest, level);
  }
  return (highest + 1) / 2;
}

/// The device that `command` cannot leave, or 0.
static Hash getFixedDevice(const Command &command) {
  Hash device = command.allowed[0].device;
  return command.isDeviceWork && device == command.allowed[1].device ? device
                                                                     : 0;
}

static uint64_t boundPartitions(ArrayRef<const Command *> commands) {
  auto isWork = [](const Command &c) { return c.isDeviceWork; };
  auto isHost = [](const Command &c) { return !c.isDeviceWork && !c.task; };
  SetVector<Hash> devices;
  for (const Command *command : commands)
    if (Hash device = getFixedDevice(*command))
      devices.insert(device);
  uint64_t sum = 0;
  for (Hash device : devices)
    sum += countRuns(
        commands, [&](const Command &c) { return getFixedDevice(c) == device; },
        [&](const Command &c) {
          Hash other = getFixedDevice(c);
          return isHost(c) || (other && other != device);
        });
  return std::max(sum, countRuns(commands, isWork, isHost));
}

/// Storage is live from its first access to its last.
static uint64_t findPeak(ArrayRef<const Command *> commands,
                         const DenseSet<Storage *> &kept) {
  DenseMap<Storage *, std::pair<size_t, size_t>> lives;
  for (const Command *command : commands) {
    command->forEachAccess([&](Span span, bool) {
      if (!span.storage->isOutside())
        lives.try_emplace(span.storage, command->position, 0)
            .first->second.second = command->position + 1;
    });
  }
  std::vector<int64_t> changes(commands.size() + 1);
  for (auto [storage, life] : lives) {
    changes[life.first] += storage->extent;
    if (!kept.contains(storage))
      changes[life.second] -= storage->extent;
  }
  int64_t live = 0, peak = 0;
  for (int64_t change : changes)
    peak = std::max(peak, live += change);
  return peak;
}

void measure(const Device &device, const DenseSet<Storage *> &kept,
             Cost &cost) {
  std::vector<const Command *> commands(device.commands.size());
  for (const Command &command : device.commands)
    commands[command.position] = &command;
  cost.partitionLowerBound = boundPartitions(commands);
  cost.peakLiveBytes = findPeak(commands, kept);
  cost.criticalPath = device.timeline.getLongestPath();
}

} // namespace weir::sim
