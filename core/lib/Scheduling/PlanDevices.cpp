// With several devices, the fewest partitions are NP-hard to find, and may take
// longer than more would: work that joins a later partition waits for all the
// inputs of that one. So small blocks are searched, first for the order of the
// devices, and then for work that is better done in an earlier partition.

#include "Scheduling/Partitioner.h"
#include "Scheduling/PlanSearch.h"
#include "Scheduling/Tasks.h"

namespace weir {

namespace {
struct Candidate {
  Plan plan;
  unsigned duration;
};

class DeviceSearch {
public:
  DeviceSearch(const DependenceGraph &graph, SizeEstimates &sizes)
      : graph(graph), sizes(sizes) {}

  Candidate weigh(Plan plan) {
    unsigned duration =
        estimateDuration(graph, plan, Tasks(graph, plan, sizes));
    return {std::move(plan), duration};
  }

  std::optional<Candidate> follow(const Script &script) {
    if (!trialsLeft)
      return std::nullopt;
    --trialsLeft;
    std::optional<Plan> plan = partition(graph, script);
    if (!plan)
      return std::nullopt;
    Candidate plain = weigh(std::move(*plan)), wide = widen(plain.plan);
    return wide.duration < plain.duration ? wide : plain;
  }

  /// Puts the members that can share a wave side by side.
  Candidate widen(Plan plan) {
    Tasks row(graph, plan, sizes);
    for (auto [position, step] : llvm::enumerate(plan.steps))
      if (step.isPartition) {
        Tasks own(row, position);
        plan.partitions[step.index].members =
            own.getMembers(own.getWidestOrder());
      }
    return weigh(std::move(plan));
  }

  /// Moves one op at a time to an earlier partition.
  void shorten(Candidate &best) {
    Script script = getScript(graph, best.plan);
    for (auto [id, node] : llvm::enumerate(graph.nodes)) {
      if (node.role != Role::Work || node.isRepeatable)
        continue;
      for (unsigned turn = script.skips[id] + 1; turn < script.devices.size();
           ++turn) {
        if (node.device && node.device != script.devices[turn])
          continue;
        Script changed = script;
        changed.skips[id] = turn;
        std::optional<Candidate> moved = follow(changed);
        if (!moved)
          break;
        // A move that gains nothing may let the users of the op follow.
        if (moved->duration <= best.duration)
          script = std::move(changed);
        if (moved->duration < best.duration)
          best = std::move(*moved);
      }
    }
  }

private:
  const DependenceGraph &graph;
  SizeEstimates &sizes;
  size_t trialsLeft = 256;
};
} // namespace

void mergePartitions(const DependenceGraph &graph, Plan &plan,
                     SizeEstimates &sizes) {
  constexpr size_t kMostNodes = 64;
  if (graph.nodes.size() > kMostNodes || !isComplete(graph, plan))
    return;
  DeviceSearch search(graph, sizes);
  Candidate first = search.weigh(plan);
  std::vector<Script> scripts =
      findShorterScripts(graph, plan.partitions.size());
  scripts.push_back(getScript(graph, plan));
  // A submission takes time too. One wave more is the price for fewer of them,
  // where that is a small part of the whole.
  constexpr unsigned kLongDuration = 6;
  unsigned longest = first.duration + (first.duration >= kLongDuration);
  for (const Script &script : scripts) {
    std::optional<Candidate> found = search.follow(script);
    if (!found)
      continue;
    search.shorten(*found);
    bool hasFewer = found->plan.partitions.size() < plan.partitions.size();
    if (found->duration < first.duration ||
        (hasFewer && found->duration <= longest)) {
      plan = std::move(found->plan);
      return;
    }
  }
}

} // namespace weir
