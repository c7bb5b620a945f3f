// A plan as a row of tasks, for weighing its time and its memory. This model
// only guides the search. What a schedule really holds is measured afterwards.

#ifndef WEIR_SCHEDULING_TASKS_H
#define WEIR_SCHEDULING_TASKS_H

#include "Memory/Sizes.h"
#include "Scheduling/Plan.h"

namespace weir {

class SizeEstimates {
public:
  explicit SizeEstimates(Operation *function) : function(function) {}

  /// The most that `size` can be. Nothing if it has no bound.
  std::optional<uint64_t> getBound(Value size);
  /// The same, with one guess for all sizes that have no bound.
  uint64_t get(Value size) { return getBound(size).value_or(1 << 20); }

private:
  Operation *function;
  /// Made for the first size that is no constant.
  std::optional<memory::Sizes> bounds;
};

struct Task {
  struct Link {
    unsigned task;
    bool mustFinish;
  };

  Member member;
  /// Whether it has a place in a wave.
  bool takesTime = false;
  SmallVector<Link, 2> predecessors;
  /// Those that it makes or uses, each once.
  SmallVector<unsigned, 4> buffers;
};

/// Transient storage. It is live from its maker to its last user.
struct TaskBuffer {
  static constexpr unsigned kOutside = ~0U;

  uint64_t bytes;
  Attribute device;
  /// Tasks, or kOutside.
  unsigned maker, lastUser;
};

/// Positions in a row of tasks.
using TaskOrder = SmallVector<unsigned>;

struct Tasks {
  /// One for each member and host op of `plan`, in its order.
  Tasks(const DependenceGraph &graph, const Plan &plan, SizeEstimates &sizes);
  /// The tasks of one step of `whole`.
  Tasks(const Tasks &whole, size_t step);

  SmallVector<Member> getMembers(const TaskOrder &order) const;
  TaskOrder getOwnOrder() const;
  /// The order in which neighbours make the fewest waves.
  TaskOrder getWidestOrder() const;
  /// For each task of `order`, whether it starts a wave.
  SmallVector<bool> findWaves(const TaskOrder &order,
                              stream::Favor favor) const;
  /// The most bytes on one device. Without `waves`, tasks run one at a time.
  uint64_t findPeak(const TaskOrder &order, ArrayRef<bool> waves = {}) const;

  std::vector<Task> tasks;
  std::vector<TaskBuffer> buffers;
  /// The first task of each step, and the end.
  SmallVector<unsigned> starts;
  /// Whether some size has no bound.
  bool isGuess = false;
};

/// The waves on the longest path through `plan`.
unsigned estimateDuration(const DependenceGraph &graph, const Plan &plan,
                          const Tasks &tasks);

/// Orders of `tasks` that may hold less than their own. `effort` is about the
/// number of steps that the search may take.
SmallVector<TaskOrder, 2> proposeOrders(const Tasks &tasks, size_t effort);

/// The best of those, with much effort, where tasks run one at a time.
TaskOrder findLeanOrder(const Tasks &tasks);

} // namespace weir

#endif // WEIR_SCHEDULING_TASKS_H
