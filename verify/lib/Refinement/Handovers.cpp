// Pairs the calls and the return of the two programs, and compares what each
// waits for of the outside.

#include "Refinement/Outside.h"

namespace weir::prover {

/// What a signal comes after. The next signal may cover that, but not this one.
static Time getStart(Timeline &timeline, Time time) {
  return time && time->form == TimeNode::Event && !time->outsideKey
             ? timeline.join(time->first, time->second)
             : time;
}

/// The events that `time` is declared to wait for in a trip that is over.
static DenseSet<Time> findEventsOfPastTrips(Time time) {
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
  return std::move(seen[true]);
}

namespace {
class HandoverMatcher {
public:
  explicit HandoverMatcher(Outside &outside)
      : outside(outside), relation(outside.relation), terms(outside.terms),
        classes(outside.classes), before(outside.before), after(outside.after) {
    for (auto [position, done] : llvm::enumerate(relation.after.loopCallEnds))
      if (done)
        newLoopCalls[classes.get(done->outsideKey)] = position;
  }

  void run();

private:
  void compare(const Handover &wanted, const Handover &actual, Term reach);
  Term keepsLoopCalls(const Handover &wanted, const Handover &actual,
                      Time declared, Time time);

  Outside &outside;
  Relation &relation;
  Terms &terms;
  const Induction &classes;
  Timeline &before, &after;
  DenseMap<Term, size_t> newLoopCalls;
};
} // namespace

/// That `time` waits for each call of a past trip that `declared` waits for.
Term HandoverMatcher::keepsLoopCalls(const Handover &wanted,
                                     const Handover &actual, Time declared,
                                     Time time) {
  Term all = terms.truth(true);
  if (llvm::all_of(wanted.loopCalls, std::logical_not()))
    return all;
  DenseSet<Time> past = findEventsOfPastTrips(declared);
  for (auto [done, sample] :
       llvm::zip_equal(relation.before.loopCallEnds, wanted.loopCalls)) {
    if (!past.contains(done))
      continue;
    auto twin = newLoopCalls.find(classes.get(done->outsideKey));
    if (twin == newLoopCalls.end() || actual.loopCalls.empty())
      return terms.truth(false);
    all = terms.both(all, outside.keeps({declared, sample},
                                        {time, actual.loopCalls[twin->second]},
                                        /*isDeclared=*/true));
  }
  return all;
}

void HandoverMatcher::compare(const Handover &wanted, const Handover &actual,
                              Term reach) {
  auto keepWaits = [&](Time declared, Time oldTime, Time time,
                       const Twine &name) {
    relation.add(
        Claim::KeepsOutsideWait, reach,
        terms.both(
            after.covers(getStart(after, time), outside.oldWaits.get(declared)),
            keepsLoopCalls(wanted, actual, declared, getStart(after, time))),
        {wanted.op, actual.op}, name);
    if (!wanted.isEndOfTrip)
      relation.add(
          Claim::NoNewOutsideWait, reach,
          before.covers(getStart(before, oldTime), outside.newWaits.get(time)),
          {wanted.op, actual.op}, name);
  };
  keepWaits(wanted.declared, wanted.actual, actual.actual, "");
  DenseMap<Term, Time> byKey;
  for (const Handover::Observer &observer : actual.observers)
    byKey[classes.get(observer.key)] = observer.time;
  SmallVector<Time> twins;
  for (const Handover::Observer &observer : wanted.observers) {
    Time twin = twins.emplace_back(byKey.lookup(classes.get(observer.key)));
    keepWaits(
        observer.time,
        before.join(observer.time, observer.isEarly ? nullptr : wanted.actual),
        after.join(twin, observer.isEarly ? nullptr : actual.actual),
        observer.name);
  }
  if (wanted.items.size() == actual.items.size())
    relateReadiness(outside, wanted, actual, reach, twins);
  else
    relation.add(Claim::SameEvents, reach, terms.truth(false),
                 {wanted.op, actual.op});
}

void HandoverMatcher::run() {
  // A barrier is on a value, and says nothing of later writes to its storage.
  DenseSet<Term> oldBarriers;
  for (Term bytes : llvm::make_second_range(relation.before.staleBarriers))
    oldBarriers.insert(classes.get(bytes));
  for (auto [op, bytes] : relation.after.staleBarriers)
    relation.add(Claim::ReadyAsEarly, terms.truth(true),
                 terms.truth(oldBarriers.contains(classes.get(bytes))), op,
                 "a barrier on an overwritten value");
  DenseMap<Term, SmallVector<const Handover *, 1>> bySite;
  DenseSet<Term> oldSites;
  for (const Handover &actual : relation.after.handovers)
    bySite[classes.get(actual.site)].push_back(&actual);
  for (const Handover &wanted : relation.before.handovers)
    oldSites.insert(classes.get(wanted.site));
  // Those whose sites differ in form are paired in order.
  auto strays = llvm::make_filter_range(
      relation.after.handovers, [&](const Handover &actual) {
        return !oldSites.contains(classes.get(actual.site));
      });
  auto stray = strays.begin();

  for (const Handover &wanted : relation.before.handovers) {
    Term isMatched = terms.truth(false);
    size_t obligations = relation.obligations.size();
    SmallVector<const Handover *, 1> twins =
        bySite.lookup(classes.get(wanted.site));
    bool isStray = twins.empty() && stray != strays.end();
    if (isStray)
      twins.push_back(&*stray++);
    for (const Handover *actual : twins) {
      Term reach =
          terms.both(classes.get(wanted.reach), classes.get(actual->reach));
      isMatched = terms.either(
          isMatched,
          terms.both(actual->reach, terms.equal(wanted.site, actual->site)));
      if (!reach->isFalse())
        compare(wanted, *actual, reach);
    }
    // An event with no part in any order needs no counterpart here.
    if (obligations != relation.obligations.size() ||
        !before.outsideMoments.empty() || !wanted.observers.empty())
      relation.add(Claim::SameEvents, wanted.reach, isMatched, wanted.op);
  }
}

void relateOutside(Relation &relation) {
  Outside outside(relation);
  HandoverMatcher(outside).run();
  relateOutsideAccesses(outside);
}

} // namespace weir::prover
