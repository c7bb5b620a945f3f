// Relates up to 64 chosen events to every event of a finished run at once.
//
// Each answer is a mask with a bit for each chosen event. An order is declared
// if timepoints, fences, data dependences or blocking waits give it. It is
// actual if it holds in every interleaving, perhaps only because the host
// happened to wait.

#ifndef WEIR_SIMULATOR_REACH_H
#define WEIR_SIMULATOR_REACH_H

#include "Simulator/Device.h"

namespace weir::sim {

constexpr size_t kEventsAtOnce = 64;

/// Which of the chosen events have a time of at most some tick.
class ClockMask {
public:
  ClockMask(ArrayRef<Event *> chosen, uint64_t Event::*time);
  uint64_t upTo(uint64_t tick) const;

private:
  SmallVector<std::pair<uint64_t, uint64_t>, kEventsAtOnce> steps;
};

/// Which of the chosen events come before something. A null one never does.
class Ancestors {
public:
  Ancestors(const Timeline &timeline, ArrayRef<Event *> chosen);

  uint64_t declared(const Event *event) const { return masks[event->order]; }
  uint64_t declared(const Command &command) const;
  uint64_t actual(const Event *event) const {
    return declared(event) | seen.upTo(event->hostClock);
  }
  uint64_t actual(const Command &command) const;

  /// By when the host had waited for each.
  const ClockMask seen;

private:
  std::vector<uint64_t> masks;
};

/// Which of the chosen events, which are reached, come after something.
class Descendants {
public:
  Descendants(const Timeline &timeline, ArrayRef<Event *> chosen);

  size_t size() const { return count; }
  uint64_t declared(const Command &command) const;
  uint64_t actual(const Event *event) const;
  uint64_t actual(const Command &command) const;

private:
  uint64_t afterTick(uint64_t tick) const;

  size_t count;
  const ClockMask clocks;
  std::vector<uint64_t> masks;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_REACH_H
