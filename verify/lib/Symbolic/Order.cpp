// The searches of a Timeline.

#include "Symbolic/Timeline.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

static constexpr unsigned kMaxSearchDepth = 1500;

bool Timeline::plainlyCovers(Time later, Time earlier) const {
  return later == earlier || isHostAncestor(earlier->waitedAt, later->host) ||
         (later->form <= TimeNode::Join &&
          (later->first == earlier || later->second == earlier));
}

Term Timeline::search(Time later, Time earlier, Order order) {
  if (!earlier || later == earlier ||
      (later && order != Order::Declared && plainlyCovers(later, earlier)))
    return terms.truth(true);
  auto &known = answers[static_cast<size_t>(order)];
  if (Term answer = known.lookup({later, earlier}))
    return answer;
  // Events with the same links share their answers.
  if (later && later->form == TimeNode::Event &&
      earlier->form == TimeNode::Select && earlier->id < later->id)
    return covers(join(later->first, later->second), earlier);
  if (searchDepth == kMaxSearchDepth || (isOutOfTime && isOutOfTime())) {
    wasCutShort = true;
    return terms.truth(order != Order::Sure);
  }
  llvm::SaveAndRestore nested(searchDepth, searchDepth + 1);
  Term answer = nullptr;
  if (earlier->form == TimeNode::Join) {
    answer = coversParts(later, earlier);
  } else if (earlier->form == TimeNode::Select) {
    auto inArm = [&](bool holds) {
      return covers(restrict(later, earlier->condition, holds, 0),
                    holds ? earlier->first : earlier->second);
    };
    answer = terms.ite(earlier->condition, inArm(true), inArm(false));
  } else {
    answer = findPaths(later, earlier, order);
  }
  if (answer->isTrue() && order == Order::Sure && later &&
      (later->form == TimeNode::Event || later->id < earlier->id))
    earlier->witness = later;
  return known[{later, earlier}] = answer;
}

/// `earlier` is a join, perhaps of a long history.
Term Timeline::coversParts(Time later, Time earlier) {
  constexpr size_t kFewParts = 8;
  auto &known = answers[static_cast<size_t>(Order::Sure)];
  SetVector<Time> parts;
  parts.insert(earlier);
  SmallVector<Time> leaves;
  bool isPast = later && later->host;
  for (size_t next = 0; next < parts.size(); ++next) {
    Time part = parts[next];
    if (!part || (later && isHostAncestor(part->waitedAt, later->host)))
      continue;
    isPast &= part->form == TimeNode::Join && !part->witness;
    if (later && plainlyCovers(later, part)) {
      isPast = false;
      continue;
    }
    if (part->form != TimeNode::Join || known.contains({later, part}))
      leaves.push_back(part);
    else if (!part->witness || !later || part->witness->id > later->id ||
             !covers(later, part->witness)->isTrue())
      parts.insert_range(std::array{part->first, part->second});
  }

  if (isPast && leaves.empty())
    earlier->waitedAt = later->host;

  // One walk serves many parts, where a search for each would be quadratic.
  DenseSet<Time> covered;
  if (later && leaves.size() > kFewParts) {
    unsigned oldest = (*llvm::min_element(leaves, [](Time a, Time b) {
                        return a->id < b->id;
                      }))->id;
    for (SmallVector<Time> pending = {later}; !pending.empty();)
      if (Time time = pending.pop_back_val(); time && time->id >= oldest &&
                                              covered.insert(time).second &&
                                              time->form <= TimeNode::Join)
        pending.append({time->first, time->second});
  }
  Term all = terms.truth(true);
  for (Time leaf : leaves)
    if (!covered.contains(leaf) && !all->isFalse())
      all = terms.both(all, covers(later, leaf));
  return all;
}

/// `time`, with its nearest selects on `condition` decided.
Time Timeline::restrict(Time time, Term condition, bool holds, unsigned depth) {
  constexpr unsigned kMaxDepth = 4;
  if (!time || depth == kMaxDepth)
    return time;
  if (time->form == TimeNode::Select && time->condition == condition)
    return holds ? time->first : time->second;
  if (time->form != TimeNode::Join)
    return time;
  Time first = restrict(time->first, condition, holds, depth + 1);
  Time second = restrict(time->second, condition, holds, depth + 1);
  return first == time->first && second == time->second ? time
                                                        : join(first, second);
}

/// The host is asked about each result, and a search for each would be
/// quadratic.
bool Timeline::isPlainlyUnreachable(Time later, Time earlier) {
  constexpr unsigned kFrequent = 16;
  if (openLoops || earlier->form != TimeNode::Event || !later->isHost)
    return false;
  if (std::exchange(frequent.time, later) != later)
    frequent.questions = 0;
  if (++frequent.questions == kFrequent) {
    frequent.reached = {later};
    for (SmallVector<Time> pending = {later}; !pending.empty();)
      forEachLink(pending.pop_back_val(), [&](Time link) {
        if (frequent.reached.insert(link).second)
          pending.push_back(link);
      });
  }
  return frequent.questions >= kFrequent && !frequent.reached.contains(earlier);
}

/// The paths from `later` to `earlier`, which is no join or select.
Term Timeline::findPaths(Time later, Time earlier, Order order) {
  Term no = terms.truth(false), yes = terms.truth(true);
  // Several moments of a loop may cover one only together.
  TimeSet together =
      earlier->isPortal()
          ? getSureAncestors(later, earlier->form == TimeNode::Head
                                        ? earlier->loop->afterHeads
                                        : earlier->loop->afterExits)
          : getSet({});
  Term alone =
      earlier->isPortal() ? crossLoop(earlier, together, earlier, order) : no;
  if (!later || alone->isTrue() || isPlainlyUnreachable(later, earlier))
    return alone;

  auto isTooOld = [&](Time time) {
    return time->id < earlier->id && !time->isSiblingOf(earlier) &&
           (order == Order::Sure || !hasLateSignals);
  };
  auto getLink = [&](Time time, unsigned position) -> Time {
    if (time->isPortal())
      return position == 0 && order != Order::Declared ? time->hostParent
                                                       : nullptr;
    if (position == 2)
      return order == Order::Sure ? nullptr : time->signal;
    if (position == 1 && time->form == TimeNode::Event &&
        order == Order::Declared)
      return nullptr;
    return position ? time->second : time->first;
  };
  auto &known = answers[static_cast<size_t>(order)];

  // Depth first, without recursion. A node counts as false while it is open,
  // which cuts the cycles that a faulty program may have.
  struct Visit {
    Time time;
    unsigned next;
    Term found;
  };
  DenseMap<Time, Term> paths = {{earlier, yes}, {later, no}};
  SmallVector<Visit> stack = {{later, 0, no}};
  while (!stack.empty()) {
    auto [time, next, found] = stack.back();
    if (next == 3 || found->isTrue()) {
      bool isInside = time->loop && time->form == TimeNode::Head &&
                      earlier->id >= time->loop->afterHeads;
      if (time->isPortal() && !found->isTrue() && !isInside) {
        std::vector<Time> set = *together;
        set.push_back(time);
        found = terms.either(
            found, crossLoop(time, getSet(std::move(set)), earlier, order));
      }
      paths[time] = found;
      stack.pop_back();
      continue;
    }
    if (Time link = getLink(time, next); link && !isTooOld(link)) {
      auto [entry, isNew] = paths.try_emplace(link, no);
      if (isNew && order != Order::Declared && plainlyCovers(link, earlier)) {
        entry->second = yes;
      } else if (Term answer = isNew ? known.lookup({link, earlier}) : nullptr;
                 answer && (answer->isTrue() || !earlier->isPortal())) {
        entry->second = answer;
      } else if (isNew) {
        stack.push_back({link, 0, no});
        continue;
      }
      Term through = entry->second;
      if (time->form != TimeNode::Select)
        found = terms.either(found, through);
      else if (next == 0)
        found = terms.both(time->condition, through);
      else
        found = terms.ite(time->condition,
                          time->first ? paths.lookup_or(time->first, no) : no,
                          through);
    }
    stack.back() = {time, next + 1, found};
  }
  return terms.either(alone, paths[later]);
}

Timeline::TimeSet Timeline::getSet(std::vector<Time> times) {
  llvm::sort(times, [](Time a, Time b) { return a->id < b->id; });
  times.erase(llvm::unique(times), times.end());
  return &*sets.insert(std::move(times)).first;
}

/// The latest moments below `boundary` that `time` covers on every path.
Timeline::TimeSet Timeline::getSureAncestors(Time time, unsigned boundary) {
  if (!time || searchDepth == kMaxSearchDepth)
    return getSet({});
  if (TimeSet known = ancestors.lookup({time, boundary}))
    return known;
  llvm::SaveAndRestore nested(searchDepth, searchDepth + 1);
  TimeSet found = nullptr;
  if (time->id < boundary) {
    found = getSet({time});
  } else if (time->isPortal()) {
    found = getSureAncestors(time->hostParent, boundary);
  } else {
    TimeSet a = getSureAncestors(time->first, boundary);
    TimeSet b = getSureAncestors(time->second, boundary);
    std::vector<Time> merged;
    auto byId = [](Time x, Time y) { return x->id < y->id; };
    if (a != b && time->form == TimeNode::Select)
      std::ranges::set_intersection(*a, *b, std::back_inserter(merged), byId);
    else if (a != b)
      std::ranges::set_union(*a, *b, std::back_inserter(merged), byId);
    found = a == b ? a : getSet(std::move(merged));
  }
  return ancestors[{time, boundary}] = found;
}

/// Whether the moments of `later` cover `earlier`. Those of them that are
/// siblings of `portal` are followed into its loop.
Term Timeline::crossLoop(Time portal, TimeSet later, Time earlier,
                         Order order) {
  constexpr unsigned kMaxCarriedOrders = 200'000;
  LoopScope *loop = portal->loop;
  std::tuple key(later, earlier,
                 (loop->firstHead * 2 + (portal->form == TimeNode::Exit)) * 4 +
                     static_cast<unsigned>(order));
  if (Term known = carriedOrders.lookup(key))
    return known;
  auto inward = [&](Time time) {
    return time->isSiblingOf(portal) ? time->first : time;
  };
  Time all = nullptr;
  for (Time time : *later)
    all = join(all, inward(time));
  Term first = search(all, inward(earlier), order);
  if (portal->form == TimeNode::Exit)
    return carriedOrders[key] = terms.atExit(first, loop->goesOn, loop->depth);
  if (++loop->carriedOrders > kMaxCarriedOrders) {
    wasCutShort = true;
    return terms.truth(order != Order::Sure);
  }
  Term carried = terms.carry(first, loop->depth);
  carriedOrders[key] = carried;
  unclosedOrders[loop].push_back({later, earlier, order, carried});
  if (loop->isClosed)
    closeOrders(loop);
  return carried;
}

void Timeline::closeOrders(LoopScope *loop) {
  // What the searches below add is left to this loop, so it is not recursive.
  llvm::SaveAndRestore isBusy(loop->isClosed, false);
  while (!unclosedOrders[loop].empty()) {
    auto [later, earlier, order, carried] = unclosedOrders[loop].pop_back_val();
    auto onward = [&](Time time) {
      return time->form == TimeNode::Head && time->loop == loop ? time->second
                                                                : time;
    };
    Time all = nullptr;
    for (Time time : *later)
      all = join(all, onward(time));
    Term next = search(all, onward(earlier), order);
    recurrences.push_back({carried, terms.assume(next, loop->tripPath),
                           loop->hasTrips, loop->outerPath, loop->tripPath});
  }
}

Term Timeline::mayCover(Time later, Time earlier, bool isDeclared) {
  Order order = isDeclared ? Order::Declared : Order::Possible;
  if (!earlier || earlier->form == TimeNode::Event)
    return search(later, earlier, order);
  // What reaches none of its events covers it only where it has none.
  if (!loops.empty() && !mayReachSome(later, earlier))
    if (Term isEmpty = covers(nullptr, earlier); !wasCutShort)
      return isEmpty;
  return mayCoverParts(later, earlier, order);
}

/// A compound is covered only if each event that is surely a part of it is.
/// Inside a loop, an event of some trip must at least be reachable.
Term Timeline::mayCoverParts(Time later, Time earlier, Order order) {
  constexpr unsigned kMaxRounds = 6, kNoLoop = UINT_MAX;
  Term yes = terms.truth(true);
  // A head is covered only if its first value is, or a next one, given the
  // heads of the trip before. The rounds find the least such conditions.
  DenseMap<Time, Term> heads;
  DenseMap<std::pair<Time, unsigned>, Term> known;
  bool hasChanged = false, isLastResort = false;
  auto visit = [&](auto &self, Time time, unsigned loopStart,
                   unsigned depth) -> Term {
    if (!time || depth == kMaxSearchDepth)
      return yes;
    bool isInLoop = time->id >= loopStart;
    bool isHead = time->form == TimeNode::Head;
    if (isHead && (!isInLoop || isLastResort))
      return yes;
    if (!isInLoop)
      loopStart =
          time->form == TimeNode::Exit ? time->loop->firstHead : kNoLoop;
    if (Term answer = known.lookup({time, isInLoop}))
      return answer;
    if (isHead)
      known[{time, isInLoop}] =
          heads.try_emplace(time, terms.truth(false)).first->second;
    auto part = [&](Time link) {
      return self(self, link, loopStart, depth + 1);
    };
    auto choose = [&](Term condition, Time a, Time b) {
      return condition && (!isInLoop || condition->level == 0)
                 ? terms.ite(condition, part(a), part(b))
                 : terms.either(part(a), part(b));
    };
    Term answer = nullptr;
    if (time->form == TimeNode::Event) {
      answer = isInLoop ? terms.truth(mayReach(later, time))
                        : search(later, time, order);
    } else if (time->form == TimeNode::Select) {
      answer = choose(time->condition, time->first, time->second);
    } else if (isHead) {
      answer = choose(nullptr, time->second, time->first);
      hasChanged |= std::exchange(heads[time], answer) != answer;
    } else if (time->form == TimeNode::Exit &&
               time->first->loop == time->loop &&
               time->first->form == TimeNode::Head) {
      answer =
          choose(time->loop->hasTrips, time->first->second, time->first->first);
    } else {
      answer = terms.both(part(time->first), part(time->second));
    }
    return known[{time, isInLoop}] = answer;
  };
  for (unsigned round = 0;; ++round) {
    known.clear();
    hasChanged = false;
    isLastResort = round == kMaxRounds;
    Term answer = visit(visit, earlier, kNoLoop, 0);
    // For any one input, each round but the last makes a head true.
    if (!hasChanged || round >= heads.size())
      return answer;
  }
}

} // namespace weir::prover
