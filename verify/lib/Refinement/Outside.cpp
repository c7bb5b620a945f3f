// BEFORE is the only record of what the function and its caller have agreed on:
// which fence guards which storage. So whatever BEFORE is declared to do after
// a moment of the outside, AFTER must too, and whatever BEFORE has ready by a
// signal, AFTER must have. What BEFORE may promise is overestimated, and what
// AFTER keeps is underestimated.

#include "Refinement/Relation.h"
#include "Symbolic/OrderByCases.h"

namespace weir::prover {

namespace {
/// Restates a moment of one program, in the other, as the outside moments that
/// it comes after.
class OutsideWaits {
public:
  OutsideWaits(const Induction &classes, Timeline &from, Timeline &to,
               bool isDeclared)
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

  Time get(Time time) {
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

private:
  std::array<Time, 2> getLinks(Time time) const {
    if (time->form >= TimeNode::Head)
      return {};
    bool skipsHost = isDeclared && time->form == TimeNode::Event;
    return {time->first, skipsHost ? nullptr : time->second};
  }

  Time restate(Time time) {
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
        waits =
            to.join(waits, to.select(from.mayCover(time, moment, isDeclared),
                                     twin, nullptr));
    return waits;
  }

  Timeline &from, &to;
  bool isDeclared;
  MapVector<Time, Time> twins;
  DenseMap<Time, Time> known;
};

class OutsideMatcher {
public:
  explicit OutsideMatcher(Relation &relation)
      : relation(relation), terms(relation.terms), classes(relation.classes),
        before(relation.before.timeline), after(relation.after.timeline),
        oldWaits(classes, before, after, /*isDeclared=*/true),
        newWaits(classes, after, before, /*isDeclared=*/false),
        oldCases(terms, relation.before, /*inDoubt=*/true),
        newCases(terms, relation.after, /*inDoubt=*/false) {}

  void matchHandovers();
  void matchAccesses();

private:
  using Accesses = SmallVector<const OutsideAccess *, 1>;
  struct Storage {
    Accesses all;
    /// The outside moments that any of them may wait for.
    std::optional<Time> waits;
    /// Where the asserts before all of its writes have passed.
    Term passed = nullptr;
  };

  void compare(const Handover &wanted, const Handover &actual, Term reach);
  void compareItems(const Handover &wanted, const Handover &actual, Term reach,
                    ArrayRef<Time> twins);
  SmallVector<Time> findLaterObservers(Time time,
                                       const DenseSet<Time> &observers,
                                       size_t limit = SIZE_MAX);
  Time getAllWaits(Storage &storage);
  Term findLicence(const OutsideAccess &actual,
                   ArrayRef<const OutsideAccess *> among);

  Relation &relation;
  Terms &terms;
  const Induction &classes;
  Timeline &before, &after;
  OutsideWaits oldWaits, newWaits;
  OrderByCases oldCases, newCases;
  /// The links of BEFORE's moments, backwards.
  DenseMap<Time, SmallVector<Time, 2>> laterMoments;
};
} // namespace

/// What a signal comes after. The next signal may cover that, but not this one.
static Time getStart(Timeline &timeline, Time time) {
  return time && time->form == TimeNode::Event && !time->outsideKey
             ? timeline.join(time->first, time->second)
             : time;
}

/// The events that `time` is made of.
static SmallVector<Time> getEvents(Time time) {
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

/// Those of `observers` that may come after some event of `time`.
SmallVector<Time>
OutsideMatcher::findLaterObservers(Time time, const DenseSet<Time> &observers,
                                   size_t limit) {
  SetVector<Time> later(llvm::from_range, getEvents(time));
  SmallVector<Time> found;
  for (size_t next = 0; next < later.size() && found.size() < limit; ++next) {
    if (observers.contains(later[next]))
      found.push_back(later[next]);
    if (auto entry = laterMoments.find(later[next]);
        entry != laterMoments.end())
      later.insert_range(entry->second);
  }
  return found;
}

/// `twins` has the moment of AFTER for each observer of BEFORE.
void OutsideMatcher::compareItems(const Handover &wanted,
                                  const Handover &actual, Term reach,
                                  ArrayRef<Time> twins) {
  DenseMap<Time, SmallVector<size_t, 1>> positions;
  DenseSet<Time> observers;
  SetVector<Time> earlier;
  for (auto [position, observer] : llvm::enumerate(wanted.observers))
    if (observer.time) {
      positions[observer.time].push_back(position);
      observers.insert(observer.time);
      earlier.insert(observer.time);
    }
  laterMoments.clear();
  for (size_t next = 0; next < earlier.size() && !wanted.items.empty(); ++next)
    Timeline::forEachLink(earlier[next], [&, later = earlier[next]](Time link) {
      laterMoments[link].push_back(later);
      earlier.insert(link);
    });
  bool isEndOfHost = llvm::none_of(
      actual.observers, [](const Handover::Observer &one) { return one.time; });

  for (auto [old, item] : llvm::zip_equal(wanted.items, actual.items)) {
    auto keep = [&](Time oldTime, Time oldWork, Time time, Time work,
                    const Twine &when, Term where = nullptr,
                    bool isDeclared = false) {
      Term isReady = after.covers(time, work);
      if (isReady->isTrue())
        return;
      Term holds =
          terms.implies(before.mayCover(oldTime, oldWork, isDeclared), isReady);
      if (relation.isThorough && relation.before.hasLoops && !holds->isTrue())
        holds =
            terms.either(holds, terms.implies(oldCases.covers(oldTime, oldWork),
                                              newCases.covers(time, work)));
      relation.add(Claim::ReadyAsEarly,
                   where ? terms.both(reach, where) : reach, holds,
                   {work->op, actual.op}, item.name + when);
    };
    // Unscheduled work is done at the handover, unless a barrier puts it off.
    auto getUnfinished = [](Timeline &timeline, const Handover::Item &one) {
      return timeline.join(timeline.join(one.written, one.overlapping),
                           one.due);
    };
    // What a barrier leaves to a signal is not due because the host happened to
    // await something else.
    bool isLeftToSignal =
        old.due && before.covers(old.due, old.after)->isTrue() &&
        llvm::any_of(
            findLaterObservers(old.due, observers, /*limit=*/4),
            [&](Time time) {
              return before.covers(time, getUnfinished(before, old))->isTrue();
            });
    if (!item.isLent && (item.due || !isEndOfHost))
      keep(isLeftToSignal ? wanted.declared : wanted.actual,
           getUnfinished(before, old), actual.actual,
           getUnfinished(after, item), "");
    if (!item.isLent && oldWaits.get(old.after))
      keep(wanted.actual, before.join(old.after, old.due), actual.actual,
           oldWaits.get(old.after), ", which the outside writes",
           terms.negate(after.covers(nullptr, oldWaits.get(wanted.actual))));
    if (observers.empty() || relation.isOutOfTime())
      continue;
    // The caller may reuse an argument at the first signal that all its uses
    // precede. A value has no storage yet for an unscheduled read to hold on
    // to.
    Time oldUses = before.join(old.accessed, old.promisedReads);
    Time uses = after.join(item.accessed, relation.interface.hasLentStorage
                                              ? item.promisedReads
                                              : nullptr);
    for (Time time : findLaterObservers(oldUses, observers, /*limit=*/4))
      for (size_t position : positions[time])
        if (wanted.observers[position].isEarly)
          keep(time, oldUses, twins[position], uses,
               ", which is in use at " + wanted.observers[position].name,
               terms.negate(before.covers(nullptr, oldUses)));
    Time oldWrites = before.join(old.written, old.promised);
    for (Time time :
         findLaterObservers(before.join(oldWrites, old.due), observers))
      for (size_t position : positions[time]) {
        const Handover::Observer &observer = wanted.observers[position];
        std::string when = ", at " + observer.name;
        // Where nothing is written, this signal is no more its guard than any
        // other.
        if (observer.isEarly)
          keep(time, oldWrites, twins[position],
               after.join(item.written, item.promised), when,
               terms.negate(before.covers(nullptr, oldWrites)),
               /*isDeclared=*/isLeftToSignal && !item.isLent);
        keep(before.join(time, wanted.actual),
             before.join(old.written, old.due),
             after.join(twins[position], actual.actual),
             after.join(item.written, item.due), when);
      }
  }
}

void OutsideMatcher::compare(const Handover &wanted, const Handover &actual,
                             Term reach) {
  auto keepWaits = [&](Time declared, Time oldTime, Time time,
                       const Twine &name) {
    relation.add(Claim::KeepsOutsideWait, reach,
                 after.covers(getStart(after, time), oldWaits.get(declared)),
                 {wanted.op, actual.op}, name);
    if (!wanted.isEndOfTrip)
      relation.add(Claim::NoNewOutsideWait, reach,
                   before.covers(getStart(before, oldTime), newWaits.get(time)),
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
    compareItems(wanted, actual, reach, twins);
  else
    relation.add(Claim::SameEvents, reach, terms.truth(false),
                 {wanted.op, actual.op});
}

void OutsideMatcher::matchHandovers() {
  // A barrier is on a value, and says nothing of later writes to its storage.
  if (relation.after.staleBarrier && !relation.before.staleBarrier)
    relation.add(Claim::ReadyAsEarly, terms.truth(true), terms.truth(false),
                 relation.after.staleBarrier,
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

Time OutsideMatcher::getAllWaits(Storage &storage) {
  if (storage.waits)
    return *storage.waits;
  Time any = nullptr, all = nullptr;
  for (const OutsideAccess *wanted : storage.all)
    any = after.join(any, oldWaits.get(wanted->declared));
  for (Time moment : getEvents(any))
    all = after.join(all, moment);
  return storage.waits.emplace(all);
}

/// Where one of the accesses `among` shows that the storage is ready.
Term OutsideMatcher::findLicence(const OutsideAccess &actual,
                                 ArrayRef<const OutsideAccess *> among) {
  constexpr size_t kMaxTried = 32;
  Term licence = terms.truth(false), guard = classes.get(actual.guard);
  Term reach = terms.both(guard, classes.get(actual.passed));
  // An access that nothing uses shows nothing, unless it is all there is.
  bool skipsUnused =
      !actual.isUnused &&
      llvm::any_of(among.take_front(kMaxTried),
                   [](const OutsideAccess *one) { return !one->isUnused; });
  size_t tried = 0;
  // Those on its own path come first.
  for (bool isOnPath : {true, false})
    for (const OutsideAccess *wanted : among) {
      if ((classes.get(wanted->guard) == guard) != isOnPath ||
          (wanted->isUnused && skipsUnused))
        continue;
      if (++tried > kMaxTried)
        return licence;
      Term isMade = classes.get(wanted->guard);
      if (actual.writes)
        isMade = terms.both(isMade, classes.get(wanted->passed));
      Term covers = terms.contains(
          {classes.get(wanted->range.offset),
           classes.get(wanted->range.length)},
          {classes.get(actual.range.offset), classes.get(actual.range.length)});
      Term one = terms.both(
          terms.both(terms.implies(reach, isMade), covers),
          after.covers(actual.actual, oldWaits.get(wanted->declared)));
      if (licence = terms.either(licence, one); licence->isTrue())
        return licence;
    }
  return licence;
}

/// An access to the caller's storage may come no sooner than in BEFORE: after
/// the waits, and after the asserts that keep it from writing.
void OutsideMatcher::matchAccesses() {
  if (before.outsideMoments.empty() && relation.before.passed->isTrue())
    return;
  DenseMap<Term, Storage> storages;
  DenseMap<std::pair<Term, Term>, Accesses> byFingerprint;
  for (const OutsideAccess &wanted : relation.before.outsideAccesses) {
    Storage &storage = storages[wanted.storage];
    storage.all.push_back(&wanted);
    if (wanted.writes)
      storage.passed = storage.passed
                           ? terms.both(storage.passed, wanted.passed)
                           : wanted.passed;
    byFingerprint[{wanted.storage, classes.get(wanted.fingerprint)}].push_back(
        &wanted);
  }
  for (const OutsideAccess &actual : relation.after.outsideAccesses) {
    if (actual.isHandover || relation.isOutOfTime())
      continue;
    Storage &storage = storages[actual.storage];

    auto same =
        byFingerprint.find({actual.storage, classes.get(actual.fingerprint)});
    Term holds = findLicence(
        actual, same == byFingerprint.end() ? storage.all : same->second);
    if (holds->isTrue())
      continue;
    // Or else it is as late as all of them.
    Term isLast = after.covers(actual.actual, getAllWaits(storage));
    if (actual.writes && storage.passed)
      isLast = terms.both(isLast, storage.passed);

    relation.add(Claim::OutsideStorageReady,
                 terms.both(actual.guard, actual.passed),
                 terms.either(holds, isLast), actual.op);
  }
}

void relateOutside(Relation &relation) {
  OutsideMatcher matcher(relation);
  matcher.matchHandovers();
  matcher.matchAccesses();
}

} // namespace weir::prover
