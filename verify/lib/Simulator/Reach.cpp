#include "Simulator/Reach.h"

namespace weir::sim {

ClockMask::ClockMask(ArrayRef<Event *> chosen, uint64_t Event::*time) {
  for (auto [bit, event] : llvm::enumerate(chosen))
    if (event && event->*time != kNever)
      steps.emplace_back(event->*time, uint64_t(1) << bit);
  llvm::sort(steps);
  for (size_t next = 1; next < steps.size(); ++next)
    steps[next].second |= steps[next - 1].second;
}

uint64_t ClockMask::upTo(uint64_t tick) const {
  const auto *later = llvm::partition_point(
      steps, [&](const auto &step) { return step.first <= tick; });
  return later == steps.begin() ? 0 : std::prev(later)->second;
}

/// By the order of an event. Those that are not reached share the entry 0.
static std::vector<uint64_t> markChosen(const Timeline &timeline,
                                        ArrayRef<Event *> chosen) {
  std::vector<uint64_t> masks(timeline.countReached() + 1);
  for (auto [bit, event] : llvm::enumerate(chosen))
    if (event && event->isReached())
      masks[event->order] |= uint64_t(1) << bit;
  return masks;
}

Ancestors::Ancestors(const Timeline &timeline, ArrayRef<Event *> chosen)
    : seen(chosen, &Event::seenAt), masks(markChosen(timeline, chosen)) {
  for (auto [from, to] : timeline.getEdges())
    masks[to] |= masks[from];
}

uint64_t Ancestors::declared(const Command &command) const {
  const Event *event = command.getEvent();
  return event ? declared(event) : 0;
}

uint64_t Ancestors::actual(const Command &command) const {
  if (command.task)
    return actual(command.task);
  return seen.upTo(command.hostClock) |
         (command.cover ? actual(command.cover) : 0);
}

Descendants::Descendants(const Timeline &timeline, ArrayRef<Event *> chosen)
    : count(chosen.size()), clocks(chosen, &Event::hostClock),
      masks(markChosen(timeline, chosen)) {
  for (auto [from, to] : llvm::reverse(timeline.getEdges()))
    masks[from] |= masks[to];
}

uint64_t Descendants::afterTick(uint64_t tick) const {
  return clocks.upTo(kNever) & ~clocks.upTo(tick - 1);
}

uint64_t Descendants::declared(const Command &command) const {
  const Event *event = command.getEvent();
  return event ? masks[event->order] : 0;
}

uint64_t Descendants::actual(const Event *event) const {
  return masks[event->order] | afterTick(event->seenAt);
}

uint64_t Descendants::actual(const Command &command) const {
  return command.task ? actual(command.task) : afterTick(command.hostClock);
}

} // namespace weir::sim
