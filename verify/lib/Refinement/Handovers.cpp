// Pairs the calls and the return of the two programs, and compares what each
// waits for of the outside.

#include "Refinement/PartialWrites.h"

namespace weir::prover {

namespace {
class HandoverMatcher {
public:
  explicit HandoverMatcher(Outside &outside)
      : outside(outside), relation(outside.relation), terms(outside.terms),
        classes(outside.classes), before(outside.before), after(outside.after),
        writes(outside) {}

  void run();

private:
  void compare(const Handover &wanted, const Handover &actual, Term reach);

  Outside &outside;
  Relation &relation;
  Terms &terms;
  const Induction &classes;
  Timeline &before, &after;
  WriteMatcher writes;
};
} // namespace

void HandoverMatcher::compare(const Handover &wanted, const Handover &actual,
                              Term reach) {
  auto keepWaits = [&](Time declared, Time oldTime, Time time,
                       const Twine &name) {
    relation.add(
        Claim::KeepsOutsideWait, reach,
        terms.both(
            after.covers(getStart(after, time), outside.oldWaits.get(declared)),
            outside.keepsLoopCalls(declared, wanted.loopCalls,
                                   getStart(after, time), actual.loopCalls)),
        {wanted.op, actual.op}, name);
    if (!wanted.mayWaitLonger)
      relation.add(
          Claim::NoNewOutsideWait, reach,
          before.covers(getStart(before, oldTime), outside.newWaits.get(time)),
          {wanted.op, actual.op}, name);
  };
  keepWaits(wanted.declared, wanted.actual, actual.actual, "");
  DenseMap<Term, Time> byKey;
  for (const Handover::Observer &observer : actual.observers)
    if (!byKey.try_emplace(classes.get(observer.key), observer.time).second &&
        (observer.time || byKey[classes.get(observer.key)]))
      relation.add(Claim::SameEvents, reach, terms.truth(false), actual.op,
                   "two fences that cannot be told apart");
  SmallVector<Time> twins;
  for (const Handover::Observer &observer : wanted.observers) {
    Time twin = twins.emplace_back(byKey.lookup(classes.get(observer.key)));
    keepWaits(
        observer.time,
        before.join(observer.time, observer.isEarly ? nullptr : wanted.actual),
        after.join(twin, observer.isEarly ? nullptr : actual.actual),
        observer.name);
  }
  writes.compare(wanted, actual, reach, twins);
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
      // Signals and waits count even where an assert fails after them.
      if (&wanted == &relation.before.handovers.back() &&
          actual == &relation.after.handovers.back())
        reach = terms.truth(true);
      if (!reach->isFalse())
        compare(wanted, *actual, reach);
    }
    relation.add(Claim::SameEvents, wanted.reach, isMatched, wanted.op);
  }
}

void relateOutside(Relation &relation) {
  Outside outside(relation);
  HandoverMatcher(outside).run();
  relateOutsideAccesses(outside);
}

} // namespace weir::prover
