// The heaviest state is a minimum cut. Positive weight flows back in time to
// cancel negative weight, as an allocation reuses bytes that were freed before
// it. Once no more can, the moments that reach no negative weight are the
// state.

#include "Simulator/Precedence.h"

#include <deque>

namespace weir::sim {

/// Rounds of pushing that any order gets, and the moments that a small one may
/// visit in further rounds.
static constexpr size_t kFewestRounds = 32, kSpareVisits = 1 << 22;

Moment Precedence::addMoment() {
  arcsFrom.emplace_back();
  return arcsFrom.size() - 1;
}

void Precedence::addOrder(Moment earlier, Moment later) {
  arcsFrom[later].push_back(heads.size());
  heads.push_back(earlier);
  arcsFrom[earlier].push_back(heads.size());
  heads.push_back(later);
}

std::vector<Moment> Precedence::sort() const {
  std::vector<Moment> sorted;
  std::vector<unsigned> pending(countMoments());
  for (auto [moment, arcs] : llvm::enumerate(arcsFrom))
    if (!(pending[moment] = llvm::count_if(arcs, leadsBack)))
      sorted.push_back(moment);
  for (size_t next = 0; next < sorted.size(); ++next)
    for (Arc arc : arcsFrom[sorted[next]])
      if (!leadsBack(arc) && !--pending[heads[arc]])
        sorted.push_back(heads[arc]);
  return sorted;
}

/// Push-relabel. A moment's label is at most its distance to negative excess.
class Precedence::Flow {
public:
  Flow(const Precedence &order, ArrayRef<int64_t> weights)
      : order(order), excess(weights), room(order.heads.size()) {
    for (Arc arc = 0; arc < room.size(); arc += 2)
      room[arc] = INT64_MAX;
  }

  /// Pushes all excess back along the paths that have the most to cancel it
  /// with. That alone solves a chain, however long.
  void sweep(ArrayRef<Moment> sorted) {
    std::vector<int64_t> deficits(excess.size());
    std::vector<std::optional<Arc>> chosen(excess.size());
    for (Moment moment : sorted) {
      for (Arc arc : order.arcsFrom[moment]) {
        if (leadsBack(arc) && deficits[order.heads[arc]] > deficits[moment]) {
          deficits[moment] = deficits[order.heads[arc]];
          chosen[moment] = arc;
        }
      }
      deficits[moment] -= std::min<int64_t>(excess[moment], 0);
    }
    for (Moment moment : llvm::reverse(sorted))
      if (excess[moment] > 0 && chosen[moment])
        push(moment, *chosen[moment]);
  }

  /// Makes the labels exact. False if no excess can move any more.
  bool relabelAll() {
    labels.assign(excess.size(), getStranded());
    nextArcs.assign(excess.size(), 0);
    active.clear();
    std::vector<Moment> found;
    for (auto [moment, amount] : llvm::enumerate(excess)) {
      if (amount < 0) {
        labels[moment] = 0;
        found.push_back(moment);
      }
    }
    for (size_t next = 0; next < found.size(); ++next) {
      Moment moment = found[next];
      // Farthest first, so that what takes one path travels together.
      if (excess[moment] > 0)
        active.push_front(moment);
      for (Arc arc : order.arcsFrom[moment]) {
        if (Moment other = order.heads[arc];
            room[arc ^ 1] && labels[other] == getStranded()) {
          labels[other] = labels[moment] + 1;
          found.push_back(other);
        }
      }
    }
    return !active.empty();
  }

  /// Does about as much work as `relabelAll`.
  void pushForAWhile() {
    for (size_t work = 0; !active.empty() && work < 2 * room.size();) {
      Moment moment = active.front();
      active.pop_front();
      work += discharge(moment);
    }
  }

  /// Valid after `relabelAll`.
  State getStrandedMoments() const {
    State state(labels.size());
    for (auto [moment, label] : llvm::enumerate(labels))
      state[moment] = label == getStranded();
    return state;
  }

private:
  unsigned getStranded() const { return excess.size(); }

  void push(Moment from, Arc arc) {
    int64_t amount = std::min(excess[from], room[arc]);
    room[arc] -= amount;
    room[arc ^ 1] += amount;
    excess[from] -= amount;
    excess[order.heads[arc]] += amount;
  }

  /// Returns how many arcs it looked at.
  size_t discharge(Moment moment) {
    ArrayRef<Arc> arcs = order.arcsFrom[moment];
    size_t work = 1;
    for (unsigned &next = nextArcs[moment]; next < arcs.size();
         ++next, ++work) {
      Moment other = order.heads[arcs[next]];
      if (!room[arcs[next]] || labels[other] + 1 != labels[moment])
        continue;
      bool wasIdle = excess[other] <= 0;
      push(moment, arcs[next]);
      if (wasIdle && excess[other] > 0)
        active.push_back(other);
      if (!excess[moment])
        return work;
    }
    nextArcs[moment] = 0;
    labels[moment] = getStranded();
    for (Arc arc : arcs)
      if (room[arc])
        labels[moment] = std::min(labels[moment], labels[order.heads[arc]] + 1);
    if (labels[moment] != getStranded())
      active.push_back(moment);
    return work + arcs.size();
  }

  const Precedence &order;
  std::vector<int64_t> excess, room;
  std::vector<unsigned> labels, nextArcs;
  std::deque<Moment> active;
};

State Precedence::findHeaviestState(ArrayRef<int64_t> weights) const {
  std::vector<Moment> sorted = sort();
  Flow flow(*this, weights);
  flow.sweep(sorted);
  size_t rounds = kFewestRounds + kSpareVisits / (countMoments() + 1);
  while (flow.relabelAll() && rounds--)
    flow.pushForAWhile();
  State state = flow.getStrandedMoments();

  // If the rounds ran out, a point in one plain interleaving may be heavier.
  int64_t heaviest = 0, weight = 0;
  for (Moment moment : state.set_bits())
    heaviest += weights[moment];
  std::optional<size_t> length;
  for (auto [position, moment] : llvm::enumerate(sorted)) {
    if ((weight += weights[moment]) > heaviest) {
      heaviest = weight;
      length = position + 1;
    }
  }
  if (length) {
    state.reset();
    for (Moment moment : ArrayRef(sorted).take_front(*length))
      state.set(moment);
  }
  return state;
}

} // namespace weir::sim
