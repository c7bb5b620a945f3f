// Storage adds its bytes at one moment and takes them away at another, so the
// fullest state is the heaviest one. That fails only for storage with several
// unordered last uses, which makes the problem NP-hard. Each attempt picks one
// of them to free it, and then counts what is truly live in the state it finds.

#include "Simulator/MemoryCap.h"

#include "Simulator/Precedence.h"

namespace weir::sim {

static constexpr size_t kMostNamedOps = 8;
/// A run gets as many attempts as fit in `kMomentsOfAllAttempts`.
static constexpr size_t kFewestAttempts = 2, kMostAttempts = 256,
                        kMomentsOfAllAttempts = 1 << 19;
/// In the units of `Device::isOutOfTime`.
static constexpr uint64_t kWorkOfAMoment = 128;

namespace {
struct Interval {
  Moment start = 0, end = 0;
};

struct Life {
  bool isLiveIn(const State &state) const {
    return state[start] && (ends.empty() || llvm::any_of(ends, [&](Moment end) {
                              return !state[end];
                            }));
  }

  const Transient *transient;
  Moment start;
  /// It is live until all of these have passed, or for good if there are none.
  SmallVector<Moment, 1> ends = {};
};

/// The order that a run guarantees among the starts and ends of its ops.
class Moments {
public:
  explicit Moments(Machine &machine);

  Interval of(const Command &command) const {
    return commands[command.commandsBefore];
  }

  Precedence order;
  /// For each transient, the op that makes it.
  std::vector<Interval> makers;

private:
  /// What the host does within one tick, in order. Storage that it makes
  /// without a command comes from `kAllocations` on.
  static constexpr uint64_t kStart = 0, kEnd = 1, kAllocations = 2,
                            kLast = UINT64_MAX;

  Moment onHost(uint64_t tick, uint64_t phase);
  Moment addAfter(Moment earlier);
  /// Returns the moment at which it is reached.
  Moment addEvent(const Event &event, const Device &device);

  std::map<std::pair<uint64_t, uint64_t>, Moment> host;
  DenseMap<const Event *, Moment> reached;
  std::vector<Interval> commands;
};

struct Peak {
  uint64_t bytes = 0;
  SmallVector<const Transient *> live;
};
} // namespace

Moment Moments::onHost(uint64_t tick, uint64_t phase) {
  auto [entry, isNew] = host.try_emplace({tick, phase});
  if (isNew)
    entry->second = order.addMoment();
  return entry->second;
}

Moment Moments::addAfter(Moment earlier) {
  Moment later = order.addMoment();
  order.addOrder(earlier, later);
  return later;
}

Moment Moments::addEvent(const Event &event, const Device &device) {
  Moment last = addAfter(onHost(event.hostClock, kLast));
  for (const Event *before : event.predecessors)
    if (before->kind != Event::Mark)
      order.addOrder(reached.at(before), last);
  // A wave is one interval, as it is fullest while all its ops run.
  Interval step;
  for (size_t next = event.firstCommand; next < event.endCommand; ++next) {
    if (next == event.firstCommand ||
        device.commands[next].step != device.commands[next - 1].step) {
      step.start = addAfter(last);
      last = step.end = addAfter(step.start);
    }
    commands[next] = step;
  }
  if (event.isSeenByHost())
    order.addOrder(last, onHost(event.seenAt, kStart));
  return last;
}

Moments::Moments(Machine &machine) : commands(machine.device.commands.size()) {
  for (const Event *event : machine.timeline.getReached())
    if (event->kind != Event::Mark)
      reached.insert({event, addEvent(*event, machine.device)});
  for (const Command &command : machine.device.commands)
    if (!command.task)
      commands[command.commandsBefore] = {onHost(command.hostClock, kStart),
                                          onHost(command.hostClock, kEnd)};
  for (const Transient &transient : machine.transients) {
    uint64_t phase = kAllocations + 2 * makers.size();
    makers.push_back(transient.command
                         ? of(*transient.command)
                         : Interval{onHost(transient.hostClock, phase),
                                    onHost(transient.hostClock, phase + 1)});
  }
  for (auto [earlier, later] : llvm::zip(host, llvm::drop_begin(host)))
    order.addOrder(earlier.second, later.second);
}

/// Whether `first`, which ran earlier, ends no later than `second` in every
/// run.
static bool endsFirst(Timeline &timeline, const Command &first,
                      const Command &second) {
  if (!first.task)
    return !second.task || first.hostClock <= second.task->hostClock;
  return second.task ? timeline.precedes(first.task, second.task)
                     : first.task->seenAt <= second.hostClock;
}

using Uses = SmallVector<const Command *, 1>;

/// For each transient, its uses, less most of those that another follows.
static DenseMap<Storage *, Uses> findLastUses(Machine &machine) {
  DenseMap<Storage *, Uses> lastUses;
  for (const Transient &transient : machine.transients)
    lastUses.try_emplace(transient.storage);
  std::vector<const Command *> commands(machine.device.commands.size());
  for (const Command &command : machine.device.commands)
    commands[command.position] = &command;
  for (const Command *command : commands) {
    command->forEachAccess([&](Span span, bool) {
      auto found = lastUses.find(span.storage);
      if (found == lastUses.end())
        return;
      Uses &uses = found->second;
      while (!uses.empty() &&
             endsFirst(machine.timeline, *uses.back(), *command))
        uses.pop_back();
      uses.push_back(command);
    });
  }
  return lastUses;
}

/// By device.
static MapVector<Attribute, std::vector<Life>>
findLives(Machine &machine, const Moments &moments,
          const DenseSet<Storage *> &kept) {
  DenseMap<Storage *, Uses> lastUses = findLastUses(machine);
  MapVector<Attribute, std::vector<Life>> lives;
  for (auto [transient, maker] :
       llvm::zip(machine.transients, moments.makers)) {
    Life life = {&transient, maker.start};
    if (const Command *release = transient.storage->release) {
      life.ends = {moments.of(*release).end};
    } else if (!kept.contains(transient.storage)) {
      for (const Command *use : lastUses.at(transient.storage))
        life.ends.push_back(moments.of(*use).end);
      if (life.ends.empty())
        life.ends = {maker.end};
    }
    lives[transient.device].push_back(std::move(life));
  }
  return lives;
}

static Peak countLive(ArrayRef<Life> lives, const State &state) {
  Peak peak;
  for (const Life &life : lives) {
    if (life.isLiveIn(state)) {
      peak.bytes += life.transient->bytes;
      peak.live.push_back(life.transient);
    }
  }
  return peak;
}

static Peak findPeak(Device &device, const Precedence &order,
                     ArrayRef<Life> lives) {
  size_t choices = 1;
  for (const Life &life : lives)
    choices = llvm::SaturatingMultiply(choices,
                                       std::max<size_t>(life.ends.size(), 1));
  size_t attempts = std::clamp(kMomentsOfAllAttempts / order.countMoments(),
                               kFewestAttempts, kMostAttempts);
  Random random(0);
  Peak best;
  for (size_t attempt = 0; attempt < std::min(attempts, choices); ++attempt) {
    // All choices if there are few. Else the last, the first and random ones.
    size_t digits = attempt;
    auto choose = [&](size_t count) -> size_t {
      if (choices <= attempts)
        return std::exchange(digits, digits / count) % count;
      return attempt == 0 ? count - 1 : attempt == 1 ? 0 : random.below(count);
    };
    std::vector<int64_t> weights(order.countMoments());
    for (const Life &life : lives) {
      weights[life.start] += life.transient->bytes;
      if (!life.ends.empty())
        weights[life.ends[choose(life.ends.size())]] -= life.transient->bytes;
    }
    if (Peak peak = countLive(lives, order.findHeaviestState(weights));
        peak.bytes > best.bytes)
      best = std::move(peak);
    if (device.isOutOfTime(kWorkOfAMoment * order.countMoments()))
      break;
  }
  return best;
}

static Fault describe(Peak peak, uint64_t cap) {
  // Equal ones stay in the order in which they were made.
  llvm::sort(peak.live, [](const Transient *a, const Transient *b) {
    return std::tie(b->bytes, a) < std::tie(a->bytes, b);
  });
  SetVector<Operation *> ops;
  for (const Transient *transient : peak.live)
    if (ops.size() < kMostNamedOps)
      ops.insert(transient->op);
  Attribute device = peak.live.front()->device;
  return {Cause::OverCap,
          formatv("{0} transient bytes can be live at once{1}, and the cap is "
                  "{2}",
                  peak.bytes, device ? formatv(" on {0}", device).str() : "",
                  cap),
          ops.getArrayRef()};
}

std::optional<Fault> checkMemoryCap(Machine &machine,
                                    const DenseSet<Storage *> &kept,
                                    uint64_t cap) {
  Moments moments(machine);
  Peak worst = {cap, {}};
  for (const auto &[device, lives] : findLives(machine, moments, kept)) {
    uint64_t total = 0;
    for (const Life &life : lives)
      total += life.transient->bytes;
    if (total <= worst.bytes)
      continue;
    if (Peak peak = findPeak(machine.device, moments.order, lives);
        peak.bytes > worst.bytes)
      worst = std::move(peak);
  }
  if (worst.live.empty())
    return std::nullopt;
  return describe(std::move(worst), cap);
}

} // namespace weir::sim
