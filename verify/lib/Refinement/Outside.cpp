#include "Refinement/Outside.h"

namespace weir::prover {

OutsideWaits::OutsideWaits(const Induction &classes, Timeline &from,
                           Timeline &to, bool isDeclared)
    : from(from), to(to), isDeclared(isDeclared) {
  DenseMap<Term, Time> byKey;
  for (Time moment : to.outsideMoments)
    byKey[classes.get(moment->outsideKey)] = moment;
  for (Time moment : from.outsideMoments) {
    // A callee ends by itself, so waiting for it sooner harms nobody.
    if (moment->isCompletion && !isDeclared)
      continue;
    Time twin = byKey.lookup(classes.get(moment->outsideKey));
    twins[moment] = twin ? twin : to.createEvent(moment->op);
  }
}

Time OutsideWaits::get(Time time) {
  if (!time || twins.empty())
    return nullptr;
  for (SmallVector<Time> pending = {time}; !pending.empty();) {
    Time next = pending.back();
    size_t size = pending.size();
    for (Time link : getLinks(next))
      if (link && !known.contains(link))
        pending.push_back(link);
    if (size != pending.size())
      continue;
    pending.pop_back();
    if (!known.contains(next))
      known.try_emplace(next, restate(next));
  }
  return known.at(time);
}

std::array<Time, 2> OutsideWaits::getLinks(Time time) const {
  if (time->form >= TimeNode::Head)
    return {};
  bool skipsHost = isDeclared && time->form == TimeNode::Event;
  return {time->first, skipsHost ? nullptr : time->second};
}

Time OutsideWaits::restate(Time time) {
  auto [first, second] = getLinks(time);
  first = known.lookup(first);
  second = known.lookup(second);
  if (time->form == TimeNode::Select)
    return to.select(time->condition, first, second);
  Time waits = to.join(to.join(first, second), twins.lookup(time));
  if (time->form < TimeNode::Head && !time->signal)
    return waits;
  for (auto [moment, twin] : twins)
    if (moment != time && moment->outsideKey->level == 0 &&
        (time->signal || moment->id < time->id))
      waits = to.join(waits, to.select(from.mayCover(time, moment, isDeclared),
                                       twin, nullptr));
  return waits;
}

Outside::Outside(Relation &relation)
    : relation(relation), terms(relation.terms), classes(relation.classes),
      before(relation.before.timeline), after(relation.after.timeline),
      oldWaits(classes, before, after, /*isDeclared=*/true),
      newWaits(classes, after, before, /*isDeclared=*/false),
      oldCases(terms, relation.before, /*inDoubt=*/true),
      newCases(terms, relation.after, /*inDoubt=*/false) {}

Term Outside::keeps(Deadline wanted, Deadline actual, bool isDeclared) {
  Term isMet = after.covers(actual.time, actual.work);
  if (isMet->isTrue())
    return isMet;
  Term holds = terms.implies(
      before.mayCover(wanted.time, wanted.work, isDeclared), isMet);
  if (!relation.isThorough || !relation.before.hasLoops || holds->isTrue())
    return holds;
  return terms.either(holds,
                      terms.implies(oldCases.covers(wanted.time, wanted.work),
                                    newCases.covers(actual.time, actual.work)));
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

} // namespace weir::prover
