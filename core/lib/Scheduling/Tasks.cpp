#include "Scheduling/Tasks.h"
#include "Memory/Transients.h"
#include "Scheduling/Favor.h"
#include "Scheduling/Ranges.h"
#include "Scheduling/Waves.h"

namespace weir {

using stream::Favor;

static constexpr unsigned kOutside = TaskBuffer::kOutside;

std::optional<uint64_t> SizeEstimates::getBound(Value size) {
  if (!size)
    return std::nullopt;
  if (std::optional<int64_t> constant = getConstantOffset(size))
    return *constant;
  if (!bounds) {
    bounds.emplace();
    function->walk([&](Operation *op) { bounds->infer(op); });
  }
  return bounds->getBound(size);
}

namespace {
class TaskBuilder {
public:
  TaskBuilder(const DependenceGraph &graph, SizeEstimates &sizes, Tasks &row)
      : graph(graph), sizes(sizes), row(row), latest(graph.nodes.size()) {}

  void addStep(ArrayRef<Member> members, Attribute device) {
    row.starts.push_back(row.tasks.size());
    // Later partitions use the original again.
    SmallVector<std::tuple<NodeId, unsigned, unsigned>> originals;
    for (Member member : members) {
      if (member.isCopy)
        originals.emplace_back(
            member.node, latest[member.node],
            buffers.lookup_or(getResult(member.node), kOutside));
      add(member, device);
    }
    for (auto [node, task, buffer] : originals) {
      latest[node] = task;
      buffers[getResult(node)] = buffer;
    }
  }

private:
  Value getResult(NodeId id) const { return graph.nodes[id].op->getResult(0); }

  void touch(unsigned buffer, bool outlivesBlock) {
    if (buffer == kOutside)
      return;
    unsigned &last = row.buffers[buffer].lastUser, now = row.tasks.size() - 1;
    SmallVectorImpl<unsigned> &own = row.tasks.back().buffers;
    if (last != now && (last != kOutside || !llvm::is_contained(own, buffer)))
      own.push_back(buffer);
    last = outlivesBlock ? kOutside : std::max(last, now);
  }

  bool leavesBlock(Value value) const {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      Operation *at = graph.block->findAncestorOpInBlock(*user);
      return !at || at->hasTrait<OpTrait::IsTerminator>();
    });
  }

  void add(Member member, Attribute device) {
    const Node &node = graph.nodes[member.node];
    unsigned now = row.tasks.size();
    Task &task = row.tasks.emplace_back(
        Task{member, node.role == Role::Work && touchesBytes(node.op)});
    for (const Edge &edge : node.predecessors)
      task.predecessors.push_back(
          {latest[edge.source], edge.kind != Edge::Order});
    latest[member.node] = now;
    if (!node.op->hasTrait<OpTrait::IsTerminator>())
      forEachInput(node.op, [&](OpOperand &input) {
        if (stream::isResource(input.get()))
          touch(buffers.lookup_or(input.get(), kOutside), false);
      });
    for (Value result : node.op->getResults()) {
      unsigned buffer = kOutside;
      if (OpOperand *tied = getTiedOperand(result)) {
        buffer = buffers.lookup_or(tied->get(), kOutside);
      } else if (memory::isTransient(result)) {
        buffer = row.buffers.size();
        Attribute home = memory::findStorageDevice(node.op);
        Value size = findSize(result);
        row.isGuess |= size && !sizes.getBound(size);
        row.buffers.push_back(
            {sizes.get(size),
             home || !device ? home : memory::getSymbol(device), now, now});
        task.buffers.push_back(buffer);
      }
      if (buffer != kOutside) {
        buffers[result] = buffer;
        touch(buffer, !member.isCopy && leavesBlock(result));
      }
    }
  }

  /// A branch or a call states no sizes, but its users do.
  static Value findSize(Value result) {
    if (Value size = getStatedSize(result.getDefiningOp(), result))
      return size;
    for (Operation *user : result.getUsers())
      if (Value size = getStatedSize(user, result))
        return size;
    return {};
  }

  const DependenceGraph &graph;
  SizeEstimates &sizes;
  Tasks &row;
  /// By node, the task whose results count.
  SmallVector<unsigned> latest;
  DenseMap<Value, unsigned> buffers;
};
} // namespace

Tasks::Tasks(const DependenceGraph &graph, const Plan &plan,
             SizeEstimates &sizes) {
  tasks.reserve(graph.nodes.size());
  TaskBuilder builder(graph, sizes, *this);
  for (const Step &step : plan.steps) {
    if (step.isPartition)
      builder.addStep(plan.partitions[step.index].members,
                      plan.partitions[step.index].device);
    else
      builder.addStep(Member{step.index}, {});
  }
  starts.push_back(tasks.size());
}

Tasks::Tasks(const Tasks &whole, size_t step) {
  unsigned begin = whole.starts[step], end = whole.starts[step + 1];
  auto localise = [&](unsigned task) {
    return begin <= task && task < end ? task - begin : kOutside;
  };
  llvm::SmallDenseMap<unsigned, unsigned, 16> numbers;
  tasks.assign(whole.tasks.begin() + begin, whole.tasks.begin() + end);
  for (Task &task : tasks) {
    for (Task::Link &link : task.predecessors)
      link.task = localise(link.task);
    llvm::erase_if(task.predecessors,
                   [](Task::Link link) { return link.task == kOutside; });
    for (unsigned &buffer : task.buffers) {
      auto [entry, isNew] = numbers.try_emplace(buffer, buffers.size());
      if (const TaskBuffer &old = whole.buffers[buffer]; isNew)
        buffers.push_back({old.bytes, old.device, localise(old.maker),
                           localise(old.lastUser)});
      buffer = entry->second;
    }
  }
  starts = {0, end - begin};
}

SmallVector<Member> Tasks::getMembers(const TaskOrder &order) const {
  return llvm::map_to_vector(order,
                             [&](unsigned task) { return tasks[task].member; });
}

TaskOrder Tasks::getOwnOrder() const {
  return llvm::to_vector(llvm::seq<unsigned>(tasks.size()));
}

/// As the wave pass gives them, but for ranges. Tasks that take no time have
/// the level of their first user.
static SmallVector<unsigned> findLevels(ArrayRef<Task> tasks, unsigned begin,
                                        const TaskOrder &order, Favor favor) {
  SmallVector<unsigned> levels(order.size());
  unsigned last = 0;
  for (unsigned index : llvm::reverse(order)) {
    const Task &task = tasks[begin + index];
    unsigned &level = levels[index];
    if (task.takesTime)
      last = level = favor == Favor::Debug           ? last + 1
                     : favor == Favor::MinPeakMemory ? std::max(last, level + 1)
                                                     : level + 1;
    for (Task::Link link : task.predecessors)
      if (link.task >= begin)
        levels[link.task - begin] = std::max(levels[link.task - begin], level);
  }
  return levels;
}

TaskOrder Tasks::getWidestOrder() const {
  TaskOrder order = getOwnOrder();
  SmallVector<unsigned> levels =
      findLevels(tasks, 0, order, Favor::MaxConcurrency);
  // What takes no time has the level of its user, and goes before it.
  auto getRank = [&](unsigned task) {
    return std::pair(-2 * int64_t{levels[task]} - !tasks[task].takesTime, task);
  };
  llvm::sort(order,
             [&](unsigned a, unsigned b) { return getRank(a) < getRank(b); });
  return order;
}

SmallVector<bool> Tasks::findWaves(const TaskOrder &order, Favor favor) const {
  SmallVector<unsigned> levels = findLevels(tasks, 0, order, favor);
  unsigned last = 0;
  return llvm::map_to_vector(order, [&](unsigned task) {
    return tasks[task].takesTime &&
           std::exchange(last, levels[task]) != levels[task];
  });
}

uint64_t Tasks::findPeak(const TaskOrder &order, ArrayRef<bool> waves) const {
  llvm::SmallDenseMap<Attribute, uint64_t> live;
  SmallVector<unsigned> usersLeft(buffers.size());
  for (const Task &task : tasks)
    for (unsigned buffer : task.buffers)
      ++usersLeft[buffer];
  uint64_t peak = 0;
  for (const TaskBuffer &buffer : buffers)
    if (buffer.maker == kOutside)
      peak = std::max(peak, live[buffer.device] += buffer.bytes);
  SmallVector<unsigned> ended;
  for (auto [position, task] : llvm::enumerate(order)) {
    if (waves.empty() || waves[position])
      for (; !ended.empty(); ended.pop_back())
        live[buffers[ended.back()].device] -= buffers[ended.back()].bytes;
    for (unsigned index : tasks[task].buffers) {
      const TaskBuffer &buffer = buffers[index];
      if (buffer.maker == task)
        peak = std::max(peak, live[buffer.device] += buffer.bytes);
      if (--usersLeft[index] == 0 && buffer.lastUser != kOutside)
        ended.push_back(index);
    }
  }
  return peak;
}

unsigned estimateDuration(const DependenceGraph &graph, const Plan &plan,
                          const Tasks &row) {
  Favor favor = getFavor(graph.block->getParentOp());
  SmallVector<unsigned> ends(row.tasks.size());
  unsigned host = 0, duration = 0;
  for (auto [position, step] : llvm::enumerate(plan.steps)) {
    unsigned begin = row.starts[position], end = row.starts[position + 1],
             time = host;
    for (const Task &task : ArrayRef(row.tasks).slice(begin, end - begin))
      for (Task::Link link : task.predecessors)
        if (link.mustFinish && link.task < begin)
          time = std::max(time, ends[link.task]);
    if (step.isPartition)
      time += *llvm::max_element(findLevels(
          row.tasks, begin, llvm::to_vector(llvm::seq(end - begin)), favor));
    else if (graph.nodes[step.index].role == Role::Host)
      host = time += graph.nodes[step.index].op->getNumRegions() > 0;
    std::fill(ends.begin() + begin, ends.begin() + end, time);
    duration = std::max(duration, time);
  }
  return duration;
}

} // namespace weir
