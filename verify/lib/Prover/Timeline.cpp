#include "Prover/Timeline.h"

namespace weir::prover {

Time Timeline::create(Operation *op, ArrayRef<TimeNode::Link> links) {
  Time time = &nodes.emplace_back();
  time->op = op;
  time->id = time->newest = nodes.size() - 1;
  for (const TimeNode::Link &one : links)
    link(time, one);
  return time;
}

void Timeline::link(Time time, TimeNode::Link link) {
  if (link.condition && link.condition->isTrue())
    link.condition = nullptr;
  if (!link.earlier || (link.condition && link.condition->isFalse()))
    return;
  time->links.push_back(link);
  time->newest = std::max(time->newest, link.earlier->newest);
}

Time Timeline::join(Time a, Time b) {
  if (!a || !b || a == b)
    return a ? a : b;
  return create(nullptr, {{a}, {b}});
}

Time Timeline::select(Term condition, Time a, Time b) {
  if (a == b || condition->isConstant())
    return condition->isFalse() ? b : a;
  return create(nullptr, {{a, condition}, {b, terms.negate(condition)}});
}

void Timeline::wait(Time time, Operation *op) {
  if (!time || time->isPast)
    return;
  host = create(op, {{host, nullptr, /*isHostOrder=*/true}, {time}});
  SmallVector<Time> pending = {host};
  while (!pending.empty()) {
    Time next = pending.pop_back_val();
    if (std::exchange(next->isPast, true))
      continue;
    marked.push_back(next);
    for (const TimeNode::Link &link : next->links)
      if (!link.condition && !link.isWeak)
        pending.push_back(link.earlier);
  }
}

void Timeline::restore(Snapshot snapshot) {
  host = snapshot.host;
  for (; marked.size() > snapshot.marks; marked.pop_back())
    marked.back()->isPast = false;
}

void Timeline::mergeHost(Term condition, Time a, Time b) {
  if (a != host || b != host)
    wait(select(condition, a, b), nullptr);
}

Term Timeline::covers(Time later, Time earlier, Search search) {
  if (!earlier || later == earlier)
    return terms.truth(true);
  auto isFollowed = [&](const TimeNode::Link &link) {
    if (search == Search::Exact || link.isWeak)
      return search == Search::Exact;
    return search == Search::Quick ? link.earlier->newest >= earlier->id
                                   : !link.isHostOrder;
  };
  Term no = terms.truth(false);
  if (!later)
    return no;
  for (const TimeNode::Link &link : later->links)
    if (link.earlier == earlier && !link.condition && isFollowed(link))
      return terms.truth(true);

  // Depth first, without recursion. A node counts as false while it is open,
  // which cuts the cycles that a faulty program may have.
  struct Visit {
    Time time;
    unsigned next;
    Term found;
  };
  DenseMap<Time, Term> known = {{earlier, terms.truth(true)}, {later, no}};
  SmallVector<Visit> stack = {{later, 0, no}};
  while (!stack.empty()) {
    Visit &visit = stack.back();
    if (visit.next == visit.time->links.size() || visit.found->isTrue()) {
      known[visit.time] = visit.found;
      stack.pop_back();
      continue;
    }
    const TimeNode::Link &link = visit.time->links[visit.next];
    if (isFollowed(link)) {
      auto [entry, isNew] = known.try_emplace(link.earlier, no);
      if (isNew) {
        stack.push_back({link.earlier, 0, no});
        continue;
      }
      Term through = link.condition ? terms.both(link.condition, entry->second)
                                    : entry->second;
      visit.found = terms.either(visit.found, through);
    }
    ++visit.next;
  }
  return known[later];
}

Term Timeline::coversWithHost(Time later, Time earlier) {
  if (!earlier || earlier->isPast)
    return terms.truth(true);
  Term direct = covers(later, earlier);
  return direct->isTrue() ? direct
                          : terms.either(direct, covers(host, earlier));
}

SmallVector<Time> Timeline::getParts(Time time) const {
  SmallVector<Time> parts;
  SetVector<Time> seen;
  if (time)
    seen.insert(time);
  for (size_t next = 0; next < seen.size(); ++next) {
    Time one = seen[next];
    if (one->op || one->isFence || !one->outsideName.empty())
      parts.push_back(one);
    else
      for (const TimeNode::Link &link : one->links)
        seen.insert(link.earlier);
  }
  return parts;
}

} // namespace weir::prover
