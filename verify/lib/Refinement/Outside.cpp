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
    if (moment != time &&
        (moment->outsideKey->level == 0
             ? time->signal || moment->id < time->id
             : moment->id < (time->loop ? time->loop->firstHead : time->id)) &&
        (!time->isPortal() || from.mayReach(time, moment)))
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
      newCases(terms, relation.after, /*inDoubt=*/false) {
  for (auto [position, done] : llvm::enumerate(relation.after.loopCallEnds))
    if (done)
      newLoopCalls[classes.get(done->outsideKey)].push_back(position);
  for (const OutsideAccess &access : relation.before.outsideAccesses)
    if (!access.isScheduled && !access.isByHost && !access.isHandover)
      usedUnscheduled.insert(access.storage);
}

Term Outside::keeps(Deadline wanted, Deadline actual, bool isDeclared) {
  Term isMet = after.covers(actual.time, actual.work);
  if (isMet->isTrue())
    return isMet;
  Term holds = terms.implies(
      before.mayCover(wanted.time, wanted.work, isDeclared), isMet);
  if (!relation.isThorough || !relation.before.hasLoops || holds->isTrue())
    return holds;
  if (areBuiltAlike(classes, wanted, actual))
    return terms.truth(true);
  return terms.either(holds,
                      terms.implies(oldCases.covers(wanted.time, wanted.work),
                                    newCases.covers(actual.time, actual.work)));
}

const DenseSet<Time> &Outside::getEventsOfPastTrips(Time time) {
  if (std::exchange(lastAsked, time) == time)
    return pastEvents;
  std::array<DenseSet<Time>, 2> seen;
  SmallVector<std::pair<Time, bool>> pending = {{time, false}};
  while (!pending.empty()) {
    auto [next, isPast] = pending.pop_back_val();
    if (!next || !seen[isPast].insert(next).second)
      continue;
    pending.append({{next->first, isPast || next->form == TimeNode::Exit},
                    {next->signal, isPast}});
    if (next->form != TimeNode::Event)
      pending.emplace_back(next->second,
                           isPast || next->form == TimeNode::Head);
  }
  return pastEvents = std::move(seen[true]);
}

Term Outside::keepsLoopCalls(Time declared, ArrayRef<Time> oldCalls, Time time,
                             ArrayRef<Time> calls) {
  Term all = terms.truth(true);
  for (auto [done, sample] :
       llvm::zip(relation.before.loopCallEnds, oldCalls)) {
    if (!sample || !getEventsOfPastTrips(declared).contains(done))
      continue;
    auto twins = newLoopCalls.find(classes.get(done->outsideKey));
    if (twins == newLoopCalls.end() || calls.empty())
      return terms.truth(false);
    for (size_t twin : twins->second)
      all = terms.both(all, keeps({declared, sample}, {time, calls[twin]},
                                  /*isDeclared=*/true));
  }
  return all;
}

Term Outside::isFinished(const Handover::Item &old, const Handover::Item &item,
                         Time oldTime, Time time) {
  Time whole = before.join(old.written, old.promised);
  Term isOldFinished = before.covers(oldTime, whole);
  if (isOldFinished->isTrue())
    return isOldFinished;
  // Writes that wait for the outside leave it time to look at the earlier ones.
  return terms.either(
      isOldFinished,
      after.covers(time, after.join(after.join(item.written, item.promised),
                                    oldWaits.get(whole))));
}

Term Outside::keepsPieces(ArrayRef<Piece> wanted, ArrayRef<Piece> actual,
                          Time oldTime, Time time) {
  auto describe = [&](const Piece &piece) {
    return std::array{classes.get(piece.fingerprint), classes.get(piece.guard),
                      classes.get(piece.range.offset)};
  };
  bool isSame =
      llvm::equal(wanted, actual, [&](const Piece &a, const Piece &b) {
        return describe(a) == describe(b);
      });
  Term all = terms.truth(true);
  for (auto [position, piece] : llvm::enumerate(wanted)) {
    if (!piece.done || relation.isOutOfTime())
      continue;
    // A write in a loop has no one moment.
    if (piece.isInLoop() &&
        getEventsOfPastTrips(oldTime).contains(piece.done)) {
      if (isSame && relation.isThorough &&
          areBuiltAlike(classes, {oldTime, piece.done},
                        {time, actual[position].done}))
        continue;
      return terms.truth(false);
    }
    bool isDeclared = !piece.isByHost;
    all = terms.both(all,
                     isSame ? keeps({oldTime, piece.done},
                                    {time, actual[position].done}, isDeclared)
                            : terms.negate(before.mayCover(oldTime, piece.done,
                                                           isDeclared)));
  }
  return all;
}

Time getStart(Timeline &timeline, Time time) {
  return time && time->form == TimeNode::Event && !time->outsideKey
             ? timeline.join(time->first, time->second)
             : time;
}

} // namespace weir::prover
