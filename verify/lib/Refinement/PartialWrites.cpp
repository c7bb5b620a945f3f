#include "Refinement/PartialWrites.h"

namespace weir::prover {

WriteMatcher::WriteMatcher(Outside &outside)
    : outside(outside), terms(outside.terms) {
  auto add = [](Writes &writes, Timeline &timeline,
                const OutsideAccess &access) {
    writes.accesses.push_back(&access);
    writes.done.push_back(timeline.join(writes.done.back(), access.done));
  };
  for (const OutsideAccess &access : outside.relation.before.outsideAccesses)
    if (access.writes)
      add(storages[access.storage].before, outside.before, access);
  for (const Handover::Item &item :
       outside.relation.before.handovers.back().items)
    if (auto *entry = storages.find(item.lentKey); entry != storages.end())
      entry->second.whole = outside.before.join(item.written, item.promised);
  storages.remove_if([](const auto &entry) {
    const auto &done = entry.second.before.done;
    return !done.back() ||
           (entry.second.whole && llvm::all_equal(llvm::drop_begin(done)));
  });
  for (const OutsideAccess &access : outside.relation.after.outsideAccesses)
    if (auto *entry = storages.find(access.storage);
        access.writes && entry != storages.end())
      add(entry->second.after, outside.after, access);
}

bool WriteMatcher::areAlike(const OutsideAccess &wanted,
                            const OutsideAccess &actual) const {
  auto describe = [&](const OutsideAccess &access) {
    const Induction &classes = outside.classes;
    return std::array{classes.get(access.fingerprint),
                      classes.get(access.guard),
                      classes.get(access.range.offset)};
  };
  return describe(wanted) == describe(actual);
}

/// For the first `oldCount` writes of BEFORE, and the first `count` of AFTER.
Term WriteMatcher::keepsEach(const Storage &storage, size_t oldCount,
                             size_t count, Time oldTime, Time time) {
  Term yes = terms.truth(true);
  // Where it comes after all of them, the storage is compared as a whole. The
  // trace has the bytes that a callee sees.
  Term isMoot = storage.whole
                    ? outside.before.covers(oldTime, *storage.whole)
                    : outside.after.covers(time, storage.after.done[count]);
  if (isMoot->isTrue())
    return yes;
  auto wanted = ArrayRef(storage.before.accesses).take_front(oldCount);
  auto actual = ArrayRef(storage.after.accesses).take_front(count);
  bool isSame = llvm::equal(
      wanted, actual, [&](const OutsideAccess *a, const OutsideAccess *b) {
        return areAlike(*a, *b);
      });
  Term all = yes;
  for (auto [position, write] : llvm::enumerate(wanted)) {
    if (!write->done || outside.relation.isOutOfTime())
      continue;
    // A write in a loop has no one moment.
    if (storage.whole && write->guard->level &&
        outside.getEventsOfPastTrips(oldTime).contains(write->done))
      return isMoot;
    if (isSame)
      all = terms.both(all, outside.keeps({oldTime, write->done},
                                          {time, actual[position]->done},
                                          /*isDeclared=*/!write->isByHost));
    else
      all = terms.both(
          all, terms.negate(outside.before.mayCover(
                   oldTime, write->done, /*isDeclared=*/!write->isByHost)));
  }
  return terms.either(isMoot, all);
}

void WriteMatcher::compare(const Handover &wanted, const Handover &actual,
                           Term reach, ArrayRef<Time> twins) {
  auto countBefore = [](const Writes &writes, const Summary &summary,
                        const Handover &handover) {
    return llvm::lower_bound(writes.accesses, summary.outsideAccesses.data() +
                                                  handover.accessCount) -
           writes.accesses.begin();
  };
  Relation &relation = outside.relation;
  bool seesLent = &wanted == &relation.before.handovers.back();
  auto keep = [&](Time oldTime, Time time) {
    for (const Storage &storage : storages.values())
      if (oldTime && (seesLent || !storage.whole))
        relation.add(
            Claim::ReadyAsEarly, reach,
            keepsEach(storage,
                      countBefore(storage.before, relation.before, wanted),
                      countBefore(storage.after, relation.after, actual),
                      oldTime, time),
            {storage.before.accesses.front()->op, actual.op},
            "the first of several writes");
  };
  keep(wanted.declared, actual.actual);
  for (auto [observer, twin] : llvm::zip_equal(wanted.observers, twins))
    if (observer.isEarly)
      keep(observer.time, twin);
    else if (observer.time)
      keep(outside.before.join(observer.time, wanted.declared),
           outside.after.join(twin, actual.actual));
}

} // namespace weir::prover
