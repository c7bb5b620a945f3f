// Searches for an order of tasks that holds little memory. The problem is
// NP-hard, so there are two heuristics, and the caller weighs what they give.
// Both add up the bytes of all devices.

#include "Scheduling/Tasks.h"

#include "llvm/ADT/BitVector.h"

#include <random>

namespace weir {

static uint64_t countMade(const Tasks &row, unsigned task) {
  uint64_t bytes = 0;
  for (unsigned buffer : row.tasks[task].buffers)
    if (row.buffers[buffer].maker == task)
      bytes += row.buffers[buffer].bytes;
  return bytes;
}

/// Finishes one input of a task before it starts the next. The one that needs
/// most beyond what it leaves goes first, which is close to the best for a
/// tree.
static TaskOrder orderDepthFirst(const Tasks &row) {
  size_t count = row.tasks.size();
  SmallVector<uint64_t> made(count), needs(count);
  SmallVector<SmallVector<unsigned, 2>> inputs(count);
  for (unsigned task = 0; task < count; ++task) {
    for (Task::Link link : row.tasks[task].predecessors)
      inputs[task].push_back(link.task);
    llvm::sort(inputs[task], [&](unsigned a, unsigned b) {
      return std::pair(needs[b] - made[b], a) <
             std::pair(needs[a] - made[a], b);
    });
    inputs[task].erase(llvm::unique(inputs[task]), inputs[task].end());
    uint64_t held = 0;
    for (unsigned input : inputs[task]) {
      needs[task] = std::max(needs[task], held + needs[input]);
      held += made[input];
    }
    made[task] = countMade(row, task);
    needs[task] = std::max(needs[task], held + made[task]);
  }

  llvm::BitVector isInput(count), isSeen(count);
  for (ArrayRef<unsigned> own : inputs)
    for (unsigned input : own)
      isInput.set(input);
  TaskOrder order;
  SmallVector<std::pair<unsigned, size_t>> path;
  for (unsigned last = 0; last < count; ++last) {
    if (!isInput[last])
      path.emplace_back(last, 0);
    while (!path.empty()) {
      auto [task, next] = path.back();
      if (path.back().second++ == inputs[task].size()) {
        order.push_back(path.pop_back_val().first);
      } else if (unsigned input = inputs[task][next]; !isSeen[input]) {
        isSeen.set(input);
        path.emplace_back(input, 0);
      }
    }
  }
  return order;
}

namespace {
/// Builds orders from their ends, a task at a time, and keeps those with the
/// lowest peaks. Going backwards, a buffer appears at its last user and goes at
/// its maker, so nothing is made before it is needed.
class BeamSearch {
public:
  explicit BeamSearch(const Tasks &row) : row(row) {
    std::mt19937_64 random;
    for (size_t task = 0; task < row.tasks.size(); ++task)
      hashes.push_back(random());
  }

  TaskOrder run(size_t width) {
    std::vector<State> beam = {getEnd()};
    for (size_t placed = 0; placed < row.tasks.size(); ++placed) {
      std::vector<Move> moves;
      for (auto [index, state] : llvm::enumerate(beam))
        addMoves(state, index, moves);
      llvm::sort(moves, [](const Move &a, const Move &b) {
        return std::tie(a.peak, a.live, a.state, b.task) <
               std::tie(b.peak, b.live, b.state, a.task);
      });
      std::vector<State> next;
      DenseSet<uint64_t> seen;
      for (const Move &move : moves)
        if (next.size() < width &&
            seen.insert((beam[move.state].hash ^ hashes[move.task]) >> 1)
                .second)
          apply(move, next.emplace_back(beam[move.state]));
      beam = std::move(next);
    }
    return llvm::to_vector(llvm::reverse(beam.front().placed));
  }

private:
  struct State {
    TaskOrder placed, ready;
    SmallVector<unsigned> successorsLeft;
    llvm::BitVector isLive;
    uint64_t live = 0, peak = 0, hash = 0;
  };
  struct Move {
    uint64_t peak, live;
    size_t state;
    unsigned task;
  };

  State getEnd() const {
    State end;
    end.successorsLeft.resize(row.tasks.size());
    for (const Task &task : row.tasks)
      for (Task::Link link : task.predecessors)
        ++end.successorsLeft[link.task];
    for (auto [task, successors] : llvm::enumerate(end.successorsLeft))
      if (!successors)
        end.ready.push_back(task);
    for (const TaskBuffer &buffer : row.buffers) {
      end.isLive.push_back(buffer.lastUser == TaskBuffer::kOutside);
      end.live += end.isLive.back() ? buffer.bytes : 0;
    }
    return end;
  }

  void addMoves(const State &state, size_t index,
                std::vector<Move> &moves) const {
    size_t first = moves.size();
    for (unsigned task : llvm::reverse(state.ready)) {
      uint64_t during = state.live;
      for (unsigned buffer : row.tasks[task].buffers)
        during += state.isLive[buffer] ? 0 : row.buffers[buffer].bytes;
      Move move{std::max(state.peak, during), during - countMade(row, task),
                index, task};
      // A move that costs nothing is never worth putting off.
      bool isFree = move.peak == state.peak && move.live <= state.live;
      if (isFree)
        moves.resize(first);
      moves.push_back(move);
      if (isFree)
        return;
    }
  }

  void apply(const Move &move, State &state) const {
    const Task &task = row.tasks[move.task];
    state.peak = move.peak;
    state.live = move.live;
    state.hash ^= hashes[move.task];
    state.placed.push_back(move.task);
    llvm::erase(state.ready, move.task);
    for (unsigned buffer : task.buffers)
      state.isLive.set(buffer);
    for (Task::Link link : task.predecessors)
      if (--state.successorsLeft[link.task] == 0)
        state.ready.push_back(link.task);
  }

  const Tasks &row;
  SmallVector<uint64_t> hashes;
};
} // namespace

SmallVector<TaskOrder, 2> proposeOrders(const Tasks &tasks, size_t effort) {
  constexpr size_t kWidest = 256;
  SmallVector<TaskOrder, 2> orders = {orderDepthFirst(tasks)};
  size_t count = tasks.tasks.size();
  if (size_t width = std::min(kWidest, effort / (count * count + 1)))
    orders.push_back(BeamSearch(tasks).run(width));
  return orders;
}

TaskOrder findLeanOrder(const Tasks &tasks) {
  constexpr size_t kEffort = 1 << 25;
  TaskOrder best = tasks.getOwnOrder();
  for (TaskOrder &order : proposeOrders(tasks, kEffort))
    if (tasks.findPeak(order) < tasks.findPeak(best))
      best = std::move(order);
  return best;
}

} // namespace weir
