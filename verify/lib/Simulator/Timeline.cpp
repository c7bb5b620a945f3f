#include "Simulator/Timeline.h"

namespace weir::sim {

Event *Timeline::create(Event::Kind kind, ArrayRef<Event *> predecessors) {
  Event *event = &events.emplace_back();
  event->kind = kind;
  for (Event *predecessor : predecessors)
    addEdge(predecessor, event);
  return event;
}

void Timeline::addEdge(Event *from, Event *to) {
  if (!from)
    return;
  to->predecessors.push_back(from);
  if (from->isReached())
    return;
  from->successors.push_back(to);
  ++to->pending;
}

Event *Timeline::join(ArrayRef<Event *> joined) {
  if (joined.size() <= 1)
    return joined.empty() ? nullptr : joined.front();
  Event *event = create(Event::Join, joined);
  if (!event->pending)
    reach(event);
  return event;
}

Event *Timeline::joinWithHost(ArrayRef<Event *> joined) {
  Event *event = create(Event::Join, joined);
  event->hostClock = event->issuedAt = clock;
  if (!event->pending)
    reach(event);
  return event;
}

Event *Timeline::mark(ArrayRef<Event *> marked) {
  Event *event = create(Event::Mark, marked);
  event->hostClock = event->issuedAt = clock;
  reach(event);
  return event;
}

Event *Timeline::createFence(Operation *op) {
  Event *fence = create(Event::Fence, {});
  fence->op = op;
  return fence;
}

void Timeline::signal(Event *fence, Event *after, Operation *op) {
  if (!fence || !fence->isOpen())
    return;
  fence->signalled = true;
  fence->op = op;
  if (fence->isReached())
    return;
  noteAwaited(after);
  fence->hostClock = fence->issuedAt = clock;
  tick();
  fence->depth = hostDepth;
  addEdge(after, fence);
  if (!fence->pending)
    reach(fence);
  runReadyTasks();
}

Event *Timeline::submit(Operation *op, ArrayRef<Event *> awaited,
                        size_t firstCommand, size_t endCommand,
                        uint64_t length) {
  Event *task = create(Event::Task, awaited);
  task->op = op;
  noteAwaited(task);
  task->hostClock = task->issuedAt = clock;
  tick();
  task->depth = hostDepth;
  task->firstCommand = firstCommand;
  task->endCommand = endCommand;
  task->length = length;
  if (!task->pending)
    ready.push_back(task);
  runReadyTasks();
  return task;
}

void Timeline::runReadyTasks() {
  if (interleaving == Interleaving::Late)
    return;
  while (!ready.empty()) {
    if (interleaving == Interleaving::Random) {
      if (random.below(2))
        return;
      std::swap(ready.back(), ready[random.below(ready.size())]);
    }
    Event *task = ready.back();
    ready.pop_back();
    if (!task->isReached())
      reach(task);
  }
}

void Timeline::stamp(Event &event) {
  event.order = ++reached;
  event.followsOutside = event.outsideSignalled;
  Event *extended = nullptr;
  for (Event *before : event.predecessors) {
    event.hostClock = std::max(event.hostClock, before->hostClock);
    event.depth = std::max(event.depth, before->depth);
    event.followsOutside |= before->followsOutside &&
                            event.kind != Event::Task &&
                            event.kind != Event::Mark;
    edges.emplace_back(before->order, event.order);
    if (chains[before->chain].last == before &&
        (!extended || before->order > extended->order))
      extended = before;
  }
  event.depth += event.length;
  longestPath = std::max(longestPath, event.depth);
  event.chain = extended ? extended->chain : chains.size();
  if (!extended)
    chains.emplace_back();
  chains[event.chain].last = &event;
}

void Timeline::reach(Event *first) {
  SmallVector<Event *> work = {first};
  while (!work.empty()) {
    Event *event = work.pop_back_val();
    stamp(*event);
    if (event->kind == Event::Task)
      runTask(*event);
    for (Event *next : event->successors) {
      if (--next->pending)
        continue;
      if (next->kind == Event::Task)
        ready.push_back(next);
      else
        work.push_back(next);
    }
  }
}

Event *Timeline::force(Event *goal) {
  if (!goal || goal->isReached())
    return nullptr;
  goal->forced = ++forces;
  // Each entry is an event and how many of its predecessors are left to see.
  SmallVector<std::pair<Event *, size_t>> path = {
      {goal, goal->predecessors.size()}};
  while (!path.empty()) {
    auto &[event, left] = path.back();
    if (left) {
      Event *before = event->predecessors[--left];
      if (before->isReached())
        continue;
      if (std::exchange(before->forced, forces) == forces)
        return before;
      path.emplace_back(before, before->predecessors.size());
      continue;
    }
    if (!event->isReached()) {
      if (event->isOpen() && !event->outsideMaySignal)
        return event;
      event->outsideSignalled = event->isOpen();
      reach(event);
    }
    path.pop_back();
  }
  return nullptr;
}

bool Timeline::acquire(Event *awaited) {
  if (!awaited)
    return false;
  hostDepth = std::max(hostDepth, awaited->depth);
  tick();
  noteAwaited(awaited);
  bool news = false;
  SmallVector<Event *> work = {awaited};
  while (!work.empty()) {
    Event *event = work.pop_back_val();
    if (event->isSeenByHost())
      continue;
    event->seenAt = clock;
    news |= event->kind == Event::Task || event->outsideSignalled;
    llvm::append_range(work, event->predecessors);
  }
  runReadyTasks();
  return news;
}

void Timeline::noteAwaited(Event *awaited) {
  SmallVector<Event *> work = {awaited};
  while (!work.empty()) {
    Event *event = work.pop_back_val();
    if (!event || event->awaitedAt != kNever)
      continue;
    event->awaitedAt = clock;
    llvm::append_range(work, event->predecessors);
  }
}

Event *Timeline::drain() {
  Event *stuck = nullptr;
  for (Event &event : llvm::reverse(events))
    if (!stuck && (event.kind == Event::Task || event.signalled))
      stuck = force(&event);
  // What does not depend on the stuck event can still run.
  for (Event &event : events)
    if (!event.isReached() && !event.pending &&
        (event.kind == Event::Task ||
         (stuck && event.isOpen() && event.outsideMaySignal &&
          event.awaitedAt != kNever)))
      force(&event);
  return stuck;
}

std::vector<const Event *> Timeline::getReached() const {
  std::vector<const Event *> sorted(reached);
  for (const Event &event : events)
    if (event.isReached())
      sorted[event.order - 1] = &event;
  return sorted;
}

void Timeline::visit(Event *event) {
  if (std::exchange(event->searched, searches) == searches)
    return;
  Chain &chain = chains[event->chain];
  if (std::exchange(chain.searched, searches) != searches)
    chain.found = 0;
  chain.found = std::max(chain.found, event->order);
  frontier.emplace_back(event->order, event);
  std::ranges::push_heap(frontier);
}

bool Timeline::isFound(Event *event) const {
  const Chain &chain = chains[event->chain];
  return chain.searched == searches && chain.found >= event->order;
}

bool Timeline::precedes(Event *first, Event *second) {
  if (!first || first == second)
    return true;
  if (!second || !first->isReached())
    return false;
  if (first->seenAt <= second->hostClock)
    return true;
  if (std::exchange(target, second) != second) {
    ++searches;
    frontier.clear();
    visit(second);
  }
  // Latest first, so the search can stop once it is past `first`.
  while (!isFound(first) && !(first->witness && isFound(first->witness))) {
    if (frontier.empty() || frontier.front().first < first->order)
      return false;
    std::ranges::pop_heap(frontier);
    Event *event = frontier.back().second;
    frontier.pop_back();
    for (Event *before : event->predecessors)
      visit(before);
  }
  first->witness = second;
  return true;
}

} // namespace weir::sim
