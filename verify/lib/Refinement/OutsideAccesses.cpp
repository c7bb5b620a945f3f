// Storage that BEFORE uses only after some wait or assert is not to be used
// sooner.

#include "Refinement/Outside.h"

namespace weir::prover {

namespace {
class AccessMatcher {
public:
  explicit AccessMatcher(Outside &outside)
      : outside(outside), relation(outside.relation), terms(outside.terms),
        classes(outside.classes), before(outside.before), after(outside.after),
        oldWaits(outside.oldWaits) {}

  void run();

private:
  using Accesses = SmallVector<const OutsideAccess *, 1>;
  struct Storage {
    Accesses all;
    /// The outside moments that any of them may wait for.
    std::optional<Time> waits;
    /// Where the asserts before all of its writes have passed.
    Term passed = nullptr;
  };

  Term keepsLoopCalls(const OutsideAccess &wanted,
                      const OutsideAccess &actual) {
    return outside.keepsLoopCalls(wanted.declared, wanted.loopCalls,
                                  actual.actual, actual.loopCalls);
  }
  Time getAllWaits(Storage &storage);
  Term findLicence(const OutsideAccess &actual,
                   ArrayRef<const OutsideAccess *> among);

  Outside &outside;
  Relation &relation;

  Terms &terms;
  const Induction &classes;
  Timeline &before, &after;
  OutsideWaits &oldWaits;
};
} // namespace

Time AccessMatcher::getAllWaits(Storage &storage) {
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
Term AccessMatcher::findLicence(const OutsideAccess &actual,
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
      // Passing storage on shows nothing, and a read not that others have
      // stopped reading.
      if ((classes.get(wanted->guard) == guard) != isOnPath ||
          wanted->isHandover || (actual.writes && !wanted->writes) ||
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
      Term one =
          terms.both(terms.both(terms.implies(reach, isMade), covers),
                     terms.both(after.covers(actual.actual,
                                             oldWaits.get(wanted->declared)),
                                keepsLoopCalls(*wanted, actual)));
      if (licence = terms.either(licence, one); licence->isTrue())
        return licence;
    }
  return licence;
}

static ArrayRef<const OutsideAccess *>
takeLastWrites(ArrayRef<const OutsideAccess *> accesses, size_t count) {
  constexpr size_t kMaxTaken = 64;
  size_t taken = 0;
  for (; count && taken < accesses.size(); ++taken) {
    if (taken == kMaxTaken)
      return accesses.take_back(std::min(accesses.size(), taken + count));
    count -= accesses[accesses.size() - 1 - taken]->writes;
  }
  return accesses.take_back(taken);
}

void AccessMatcher::run() {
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
    if (!wanted.isHandover)
      byFingerprint[{wanted.storage, classes.get(wanted.fingerprint)}]
          .push_back(&wanted);
  }
  DenseMap<std::pair<Term, Term>, size_t> writesLeft;
  for (const OutsideAccess &actual : relation.after.outsideAccesses)
    writesLeft[{actual.storage, classes.get(actual.fingerprint)}] +=
        actual.writes;
  for (const OutsideAccess &actual : relation.after.outsideAccesses) {
    if (actual.isHandover || relation.isOutOfTime())
      continue;
    Storage &storage = storages[actual.storage];

    std::pair key(actual.storage, classes.get(actual.fingerprint));
    auto same = byFingerprint.find(key);
    ArrayRef<const OutsideAccess *> among =
        same == byFingerprint.end() ? storage.all : same->second;
    // The last of several equal writes cannot stand for the first.
    if (actual.writes && same != byFingerprint.end())
      among = takeLastWrites(among, writesLeft[key]--);
    Term holds = findLicence(actual, among);
    if (holds->isTrue())
      continue;
    // Or else it is as late as all of them.
    Term isLast = after.covers(actual.actual, getAllWaits(storage));
    if (!relation.before.loopCallEnds.empty())
      for (const OutsideAccess *wanted : storage.all)
        isLast = terms.both(isLast, keepsLoopCalls(*wanted, actual));
    if (actual.writes && storage.passed)
      isLast = terms.both(isLast, storage.passed);

    relation.add(Claim::OutsideStorageReady,
                 terms.both(actual.guard, actual.passed),
                 terms.either(holds, isLast), actual.op);
  }
}

/// Others may be reading the bytes of a borrowed argument that BEFORE leaves
/// alone, so it does not do to restore them.
static void relateWrittenRanges(Relation &relation) {
  constexpr size_t kMaxTried = 32;
  Terms &terms = relation.terms;
  auto getRange = [&](const OutsideAccess &access) {
    return std::pair(relation.classes.get(access.range.offset),
                     relation.classes.get(access.range.length));
  };
  auto getGuard = [&](const OutsideAccess &access) {
    return relation.classes.get(access.guard);
  };
  DenseMap<Term, MapVector<std::pair<Term, Term>, Term>> written;
  for (const OutsideAccess &wanted : relation.complete.outsideAccesses)
    if (wanted.writes) {
      Term &guard = written[wanted.storage][getRange(wanted)];
      guard = guard ? terms.either(guard, getGuard(wanted)) : getGuard(wanted);
    }
  for (const OutsideAccess &actual : relation.after.outsideAccesses) {
    auto [offset, length] = getRange(actual);
    if (!actual.writes || !actual.isBorrowedArgument)
      continue;
    const auto &ranges = written[actual.storage];
    Term isWritten = ranges.lookup({offset, length});
    if (isWritten && Terms::entails(getGuard(actual), isWritten))
      continue;
    isWritten = isWritten ? isWritten : terms.truth(false);
    for (auto [range, guard] : ranges.getArrayRef().take_front(kMaxTried))
      isWritten = terms.either(
          isWritten,
          terms.both(guard, terms.contains({range.first, range.second},
                                           {offset, length})));
    relation.add(Claim::SameValue, terms.both(actual.guard, actual.passed),
                 isWritten, actual.op,
                 "bytes of an argument that were only read");
  }
}

void relateOutsideAccesses(Outside &outside) {
  AccessMatcher(outside).run();
  if (outside.relation.interface.hasLentStorage)
    relateWrittenRanges(outside.relation);
}

} // namespace weir::prover
