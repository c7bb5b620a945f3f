// When things happen, and which of them must happen before which.
//
// Timepoints, fences and asynchronous tasks are events in one graph. The host
// is not in it. It has a clock instead, and each event knows the last tick that
// precedes it and the first tick that follows it. That answers most questions
// of order at once. The others search the graph backwards.
//
// Marks add no order. They record as edges what the program declares while the
// host runs it: data dependences of unscheduled work, and blocking waits.

#ifndef WEIR_SIMULATOR_TIMELINE_H
#define WEIR_SIMULATOR_TIMELINE_H

#include "Simulator/Hash.h"

#include <deque>

namespace weir::sim {

constexpr uint64_t kNever = UINT64_MAX;

/// Wherever an event is expected, null is one that was always reached.
struct Event {
  enum Kind : uint8_t { Join, Task, Fence, Mark };

  bool isReached() const { return order != 0; }
  bool isSeenByHost() const { return seenAt != kNever; }
  /// A fence that nothing in the program has promised to signal.
  bool isOpen() const { return kind == Fence && !signalled; }

  Kind kind = Join;
  Operation *op = nullptr;
  SmallVector<Event *, 2> predecessors, successors;
  unsigned pending = 0;
  /// Its place among the reached events, from 1.
  uint64_t order = 0;
  uint64_t hostClock = 0, seenAt = kNever;
  /// The tick at which the host issued it, and the first at which the host
  /// issued anything that waits for it.
  uint64_t issuedAt = 0, awaitedAt = kNever;
  /// The length of the longest path of device ops that ends here.
  uint64_t depth = 0;

  /// A task's commands, and how many of them run one after another.
  size_t firstCommand = 0, endCommand = 0;
  uint64_t length = 0;

  /// The name that the outside knows a fence by, or 0.
  Hash key = 0;
  /// How many host effects had happened when the outside got hold of it.
  size_t knownSince = 0;
  bool signalled = false;
  bool outsideMaySignal = false, outsideSignalled = false;
  /// Whether it joins a fence that the outside signalled, with only joins
  /// between.
  bool followsOutside = false;

  /// Events of one chain are totally ordered.
  unsigned chain = 0;
  /// The last event that a search found to come after this one.
  Event *witness = nullptr;
  uint64_t searched = 0, forced = 0;
};

enum class Interleaving : uint8_t { Late, Early, Random };

class Timeline {
public:
  Timeline(Interleaving interleaving, Hash seed,
           std::function<void(Event &)> runTask)
      : interleaving(interleaving), random(seed), runTask(std::move(runTask)) {}

  Event *join(ArrayRef<Event *> events);
  /// A join that also follows all that the host has done.
  Event *joinWithHost(ArrayRef<Event *> events);
  /// Each of `events` is a mark, or an event that the host has seen.
  Event *mark(ArrayRef<Event *> events);
  Event *createFence(Operation *op);
  /// Only the first signal of a fence orders anything.
  void signal(Event *fence, Event *after, Operation *op);
  Event *submit(Operation *op, ArrayRef<Event *> awaited, size_t firstCommand,
                size_t endCommand, uint64_t length);

  /// Runs all that `event` needs, without the host learning of it. Returns null
  /// on success, else an event that can never be reached.
  Event *force(Event *event);
  /// Tells the host that `event` is reached. False if that is no news.
  bool acquire(Event *event);
  /// Notes that something which the host issues now waits for `event`.
  void noteAwaited(Event *event);
  /// Runs all tasks that are left and can run. Returns as `force` does.
  Event *drain();

  /// Whether `first` precedes `second`, which is reached, in every run.
  bool precedes(Event *first, Event *second);

  uint64_t countReached() const { return reached; }
  /// In the order in which they were reached.
  std::vector<const Event *> getReached() const;
  /// The edges into reached events, as their orders, sorted by the second.
  ArrayRef<std::pair<uint32_t, uint32_t>> getEdges() const { return edges; }

  uint64_t tick() { return ++clock; }
  uint64_t now() const { return clock; }
  void addHostWork() { longestPath = std::max(longestPath, ++hostDepth); }
  uint64_t getLongestPath() const { return longestPath; }

private:
  struct Chain {
    Event *last = nullptr;
    /// The latest of its events that search number `searched` has found.
    uint64_t searched = 0, found = 0;
  };

  Event *create(Event::Kind kind, ArrayRef<Event *> predecessors);
  void addEdge(Event *from, Event *to);
  void reach(Event *event);
  void stamp(Event &event);
  void runReadyTasks();
  void visit(Event *event);
  bool isFound(Event *event) const;

  Interleaving interleaving;
  Random random;
  std::function<void(Event &)> runTask;
  std::deque<Event> events;
  std::vector<Event *> ready;
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  std::vector<Chain> chains;
  uint64_t clock = 0, reached = 0, forces = 0;
  uint64_t hostDepth = 0, longestPath = 0;

  /// The search back from `target`. It resumes while the target is the same.
  Event *target = nullptr;
  uint64_t searches = 0;
  std::vector<std::pair<uint64_t, Event *>> frontier;
};

} // namespace weir::sim

#endif // WEIR_SIMULATOR_TIMELINE_H
