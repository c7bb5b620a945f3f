#include "Symbolic/Timeline.h"

namespace weir::prover {

Time Timeline::create(TimeNode::Form form, Time first, Time second) {
  Time time = &nodes.emplace_back(
      TimeNode{form, static_cast<unsigned>(nodes.size()), first, second});
  for (Time link : {first, second}) {
    if (!link)
      continue;
    link->isLinked = true;
    hasLateSignals |= link->signal != nullptr;
    if (form <= TimeNode::Join && link->host &&
        (!time->host || link->host->id > time->host->id))
      time->host = link->host;
  }
  return time;
}

Time Timeline::createEvent(Operation *op, Time after, Time host) {
  Time time = create(TimeNode::Event, after, host);
  time->op = op;
  time->loopDepth = openLoops;
  return time;
}

static bool isPartOf(Time part, Time whole) {
  return whole->form == TimeNode::Join &&
         (whole->first == part || whole->second == part);
}

Time Timeline::join(Time a, Time b) {
  if (!a || !b || a == b)
    return a ? a : b;
  if (a->id > b->id)
    std::swap(a, b);
  if (isPartOf(a, b))
    return b;
  Time &known = compounds[{nullptr, a, b}];
  return known = known ? known : create(TimeNode::Join, a, b);
}

Time Timeline::select(Term condition, Time a, Time b) {
  if (a == b || condition->isConstant())
    return condition->isFalse() ? b : a;
  if (condition->kind == Kind::Xor && condition->args[1]->isTrue())
    return select(condition->args[0], b, a);
  // What both arms have stays outside, so that a history is a chain of joins.
  auto rest = [](Time whole, Time part) {
    return whole->first == part ? whole->second : whole->first;
  };
  if (a && b && isPartOf(b, a))
    return join(b, select(condition, rest(a, b), nullptr));
  if (a && b && isPartOf(a, b))
    return join(a, select(condition, nullptr, rest(b, a)));
  Time &known = compounds[{condition, a, b}];
  if (!known) {
    known = create(TimeNode::Select, a, b);
    known->condition = condition;
  }
  return known;
}

static unsigned getHostDepth(Time time) { return time ? time->hostDepth : 0; }

/// The jumps are those of a skew-binary list, which reach any ancestor in
/// logarithmic time.
void Timeline::makeHost(Time time, Time parent) {
  time->isHost = true;
  time->host = time;
  time->hostParent = time->hostJump = parent;
  time->hostDepth = getHostDepth(parent) + 1;
  if (Time jump = parent ? parent->hostJump : nullptr;
      jump && parent->hostDepth - jump->hostDepth ==
                  jump->hostDepth - getHostDepth(jump->hostJump))
    time->hostJump = jump->hostJump;

  SmallVector<Time> pending = {time};
  while (!pending.empty()) {
    Time next = pending.pop_back_val();
    if (!next || isHostAncestor(next->waitedAt, time))
      continue;
    next->waitedAt = time;
    if (next->form <= TimeNode::Join)
      pending.append({next->first, next->second});
  }
}

bool Timeline::isHostAncestor(Time ancestor, Time time) {
  if (!ancestor)
    return false;
  while (getHostDepth(time) > ancestor->hostDepth)
    time = getHostDepth(time->hostJump) >= ancestor->hostDepth
               ? time->hostJump
               : time->hostParent;
  return time == ancestor;
}

Time Timeline::advanceHost(Time host, Time time, Operation *op) {
  if (!time || (host && plainlyCovers(host, time)))
    return host;
  Time next = create(TimeNode::Join, host, time);
  next->op = op;
  makeHost(next, host);
  return next;
}

void Timeline::signal(Time fence, Time when) {
  fence->signal = join(fence->signal, when);
  hasLateSignals |= fence->isLinked;
  frequent.time = nullptr;
  for (Order order : {Order::Possible, Order::Declared})
    if (auto &known = answers[static_cast<size_t>(order)]; !known.empty())
      known.shrink_and_clear();
}

LoopScope *Timeline::openLoop(unsigned depth, Term outerPath) {
  ++openLoops;
  return &loops.emplace_back(
      LoopScope{.depth = depth,
                .outerPath = outerPath,
                .firstHead = static_cast<unsigned>(nodes.size())});
}

Time Timeline::createHead(LoopScope *loop, Time initial, bool isHost) {
  Time time = create(TimeNode::Head, initial, nullptr);
  time->loop = loop;
  loop->afterHeads = nodes.size();
  if (isHost)
    makeHost(time, initial);
  return time;
}

void Timeline::closeLoop(LoopScope *loop) {
  for (unsigned id = loop->firstHead; id < loop->afterHeads; ++id)
    if (Time next = nodes[id].second) {
      next->isLinked = true;
      hasLateSignals |= next->signal != nullptr;
    }
  loop->isClosed = true;
  --openLoops;
  closeOrders(loop);
}

Time Timeline::createExit(LoopScope *loop, Time time,
                          std::optional<Time> entry) {
  if (!time || time->id < loop->firstHead)
    return time;
  if (time->form == TimeNode::Head && time->loop == loop &&
      (time->second == time || time->second == time->first))
    return time->first;
  Time exit = create(TimeNode::Exit, time, nullptr);
  exit->loop = loop;
  loop->afterExits = nodes.size();
  if (entry)
    makeHost(exit, *entry);
  return exit;
}

void Timeline::forEachLink(Time time, function_ref<void(Time)> visit) {
  for (Time link : {time->first, time->second, time->signal})
    if (link)
      visit(link);
}

SmallVector<Time> getEvents(Time time) {
  SmallVector<Time> events;
  SetVector<Time> parts;
  if (time)
    parts.insert(time);
  for (size_t next = 0; next < parts.size(); ++next)
    if (parts[next]->form == TimeNode::Event)
      events.push_back(parts[next]);
    else
      Timeline::forEachLink(parts[next],
                            [&](Time link) { parts.insert(link); });
  return events;
}

bool Timeline::mayReachSome(Time later, Time earlier) const {
  SetVector<Time> reached;
  if (later)
    reached.insert(later);
  for (size_t next = 0; next < reached.size(); ++next)
    forEachLink(reached[next], [&](Time link) { reached.insert(link); });
  return llvm::any_of(getEvents(earlier),
                      [&](Time event) { return reached.contains(event); });
}

bool Timeline::mayReach(Time later, Time earlier) const {
  if (!later || later == earlier || plainlyCovers(later, earlier))
    return later;
  DenseSet<Time> seen;
  SmallVector<Time> pending = {later};
  while (!pending.empty() && !seen.contains(earlier))
    forEachLink(pending.pop_back_val(), [&](Time link) {
      if (seen.insert(link).second)
        pending.push_back(link);
    });
  return seen.contains(earlier);
}

} // namespace weir::prover
