// When the storage that goes to the outside is ready, and when it is free
// again.

#include "Refinement/Outside.h"

namespace weir::prover {

namespace {
class ReadinessMatcher {
public:
  ReadinessMatcher(Outside &outside, const Handover &wanted,
                   const Handover &actual, Term reach, ArrayRef<Time> twins);

  void run();

private:
  using Item = Handover::Item;

  SmallVector<size_t> findLaterObservers(Time time, size_t limit = SIZE_MAX);
  void keep(Deadline oldDeadline, Deadline deadline, const Twine &subject,
            Term where = nullptr, bool isDeclared = false);
  /// Where `time` stands for some work of BEFORE.
  Term hasWork(Time time) { return terms.negate(before.covers(nullptr, time)); }
  bool isLeftToSignal(const Item &old);
  void compareWrites(const Item &old, const Item &item);
  void comparePieces(const Item &old, const Item &item);
  std::pair<Time, Time> getUses(const Item &old, const Item &item);
  bool keepsSingleUses();
  void compareUses(const Item &old, const Item &item, bool areSingleUsesKept);

  Outside &outside;
  Terms &terms;
  Timeline &before, &after;
  const Handover &wanted, &actual;
  Term reach;
  ArrayRef<Time> twins;
  /// Those of BEFORE's observers, by their moments.
  DenseMap<Time, SmallVector<size_t, 1>> positions;
  /// The links of the moments before them, backwards.
  DenseMap<Time, SmallVector<Time, 2>> laterMoments;
  /// Whether AFTER leaves nothing to a signal, so that its own rules make all
  /// ready.
  bool isEndOfHost;
};
} // namespace

ReadinessMatcher::ReadinessMatcher(Outside &outside, const Handover &wanted,
                                   const Handover &actual, Term reach,
                                   ArrayRef<Time> twins)
    : outside(outside), terms(outside.terms), before(outside.before),
      after(outside.after), wanted(wanted), actual(actual), reach(reach),
      twins(twins),
      isEndOfHost(llvm::none_of(actual.observers,
                                std::mem_fn(&Handover::Observer::time))) {
  SetVector<Time> earlier;
  for (auto [position, observer] : llvm::enumerate(wanted.observers))
    if (observer.time) {
      positions[observer.time].push_back(position);
      earlier.insert(observer.time);
    }
  for (size_t next = 0; next < earlier.size() && !wanted.items.empty(); ++next)
    Timeline::forEachLink(earlier[next], [&, later = earlier[next]](Time link) {
      laterMoments[link].push_back(later);
      earlier.insert(link);
    });
}

/// The positions of the observers that may come after some event of `time`.
SmallVector<size_t> ReadinessMatcher::findLaterObservers(Time time,
                                                         size_t limit) {
  SmallVector<size_t> found;
  if (positions.empty())
    return found;
  SetVector<Time> later(llvm::from_range, getEvents(time));
  for (size_t next = 0; next < later.size() && found.size() < limit; ++next) {
    if (auto entry = positions.find(later[next]); entry != positions.end())
      llvm::append_range(found, entry->second);
    if (auto entry = laterMoments.find(later[next]);
        entry != laterMoments.end())
      later.insert_range(entry->second);
  }
  return found;
}

void ReadinessMatcher::keep(Deadline oldDeadline, Deadline deadline,
                            const Twine &subject, Term where, bool isDeclared) {
  if (deadline.work && !(where && where->isFalse()))
    outside.relation.add(Claim::ReadyAsEarly,
                         where ? terms.both(reach, where) : reach,
                         outside.keeps(oldDeadline, deadline, isDeclared),
                         {deadline.work->op, actual.op}, subject);
}

/// Unscheduled work is done at the handover, unless a barrier puts it off.
static Time getUnfinished(Timeline &timeline, const Handover::Item &item) {
  return timeline.join(timeline.join(item.written, item.overlapping), item.due);
}

/// What a barrier or a region leaves to a signal or a timepoint is not due
/// because the host happened to await something else.
bool ReadinessMatcher::isLeftToSignal(const Item &old) {
  constexpr size_t kMaxTried = 4;
  Time end = old.due ? old.due : old.isUnawaited ? old.after : nullptr;
  return end && before.covers(end, old.after)->isTrue() &&
         llvm::any_of(findLaterObservers(end, kMaxTried), [&](size_t position) {
           const Handover::Observer &observer = wanted.observers[position];
           return (old.due || observer.speaksOf(old.name)) &&
                  before.covers(observer.time, getUnfinished(before, old))
                      ->isTrue();
         });
}

void ReadinessMatcher::compareWrites(const Item &old, const Item &item) {
  bool isLeft = !item.isLent && isLeftToSignal(old);
  if (!item.isLent && (item.due || !isEndOfHost))
    keep({isLeft ? wanted.declared : wanted.actual, getUnfinished(before, old)},
         {actual.actual, getUnfinished(after, item)}, item.name);
  if (Time waits = item.isLent ? nullptr : outside.oldWaits.get(old.after))
    keep({isLeft && !old.due ? wanted.declared : wanted.actual,
          before.join(old.after, old.due)},
         {actual.actual, waits}, item.name + ", which the outside writes",
         terms.negate(
             after.covers(nullptr, outside.oldWaits.get(wanted.actual))));
  if (positions.empty())
    return;
  Time oldWrites = before.join(old.written, old.promised);
  for (size_t position : findLaterObservers(before.join(oldWrites, old.due))) {
    const Handover::Observer &observer = wanted.observers[position];
    std::string subject = item.name + ", at " + observer.name;
    // Where nothing is written, this signal is no more its guard than any
    // other.
    if (observer.isEarly)
      keep({observer.time, oldWrites},
           {twins[position],
            after.join(item.written, item.sourceBarrier ? item.sourceBarrier
                                                        : item.promised)},
           subject, hasWork(oldWrites), /*isDeclared=*/isLeft);
    keep({before.join(observer.time, wanted.actual),
          before.join(old.written, old.due)},
         {after.join(twins[position], actual.actual),
          after.join(item.written, item.due)},
         subject);
  }
}

/// A timepoint may stand for one part of a result, while another is still being
/// written.
void ReadinessMatcher::comparePieces(const Item &old, const Item &item) {
  Time any = nullptr;
  for (const Piece &piece : old.pieces)
    any = before.join(any, piece.done);
  auto compare = [&](Time oldTime, Time time, const Twine &name) {
    Term isMoot = outside.isFinished(old, item, oldTime, time);
    if (!isMoot->isTrue())
      outside.relation.add(
          Claim::ReadyAsEarly, reach,
          terms.either(isMoot, outside.keepsPieces(old.pieces, item.pieces,
                                                   oldTime, time)),
          {wanted.op, actual.op}, "a part of " + item.name + name);
  };
  if (any && wanted.declared)
    compare(wanted.declared, actual.actual, "");
  for (size_t position : findLaterObservers(any))
    if (const Handover::Observer &observer = wanted.observers[position];
        observer.speaksOf(item.name))
      compare(observer.time, after.join(twins[position], actual.actual),
              ", at " + observer.name);
}

/// When the uses of an argument or a global are done, in each program.
std::pair<Time, Time> ReadinessMatcher::getUses(const Item &old,
                                                const Item &item) {
  if (!item.isArgument && !old.accessed && !old.promisedReads)
    return {};
  // A value has no storage yet for an unscheduled read to hold on to.
  Time reads =
      outside.relation.interface.hasLentStorage ? item.promisedReads : nullptr;
  return {
      before.join(before.join(old.accessed, old.promised), old.promisedReads),
      after.join(after.join(item.accessed, item.promised), reads)};
}

/// Whether each observer plainly follows, in AFTER, the uses of all the storage
/// whose one use it may follow in BEFORE. To ask this of each pair is
/// quadratic.
bool ReadinessMatcher::keepsSingleUses() {
  DenseMap<Time, Time> uses;
  for (auto [old, item] : llvm::zip_equal(wanted.items, actual.items))
    if (auto [oldUse, use] = getUses(old, item);
        oldUse && oldUse->form == TimeNode::Event)
      uses[oldUse] = after.join(uses.lookup(oldUse), use);
  if (uses.empty())
    return true;
  auto moments = llvm::to_vector(laterMoments.keys());
  llvm::sort(moments, [](Time a, Time b) { return a->id < b->id; });
  for (Time moment : moments)
    for (Time later : laterMoments[moment]) {
      if (later->id < moment->id)
        return false;
      Time all = after.join(uses.lookup(later), uses.lookup(moment));
      uses[later] = all;
    }
  return llvm::all_of(llvm::zip_equal(wanted.observers, twins), [&](auto pair) {
    auto [observer, twin] = pair;
    return after.covers(getStart(after, twin), uses.lookup(observer.time))
        ->isTrue();
  });
}

/// The outside may overwrite an argument or a global once all its uses are
/// done.
void ReadinessMatcher::compareUses(const Item &old, const Item &item,
                                   bool areSingleUsesKept) {
  // What the host does is done at once.
  bool isAllKnown = item.isArgument &&
                    !outside.usedUnscheduled.contains(item.lentKey) &&
                    !hasWork(old.accessed)->isOpen;
  if (isAllKnown || (wanted.declared && old.accessed))
    keep({wanted.declared, old.accessed}, {actual.actual, item.accessed},
         item.name + ", which is in use",
         isAllKnown ? nullptr : hasWork(old.accessed), /*isDeclared=*/true);
  if (positions.empty())
    return;
  auto [oldUses, uses] = getUses(old, item);
  if (!oldUses || (areSingleUsesKept && oldUses->form == TimeNode::Event))
    return;
  for (size_t position : findLaterObservers(oldUses)) {
    const Handover::Observer &observer = wanted.observers[position];
    std::string subject = item.name + ", which is in use at " + observer.name;
    if (observer.isEarly)
      keep({observer.time, oldUses}, {twins[position], uses}, subject,
           hasWork(oldUses), /*isDeclared=*/!item.isArgument);
    else if (item.isArgument || observer.speaksOf(item.name))
      keep({before.join(observer.time, wanted.declared), old.accessed},
           {after.join(twins[position], actual.actual), item.accessed}, subject,
           hasWork(old.accessed), /*isDeclared=*/true);
  }
}

void ReadinessMatcher::run() {
  keep({wanted.actual, wanted.hiddenWrites},
       {actual.actual, actual.hiddenWrites},
       "a parameter or a callee's buffer");
  auto keepEffects = [&](Time oldTime, Time time) {
    if (oldTime && wanted.effects)
      keep({oldTime, wanted.effects}, {time, actual.effects},
           "a collective or a call without outputs", hasWork(wanted.effects),
           /*isDeclared=*/true);
  };
  keepEffects(wanted.declared, actual.actual);
  for (auto [observer, twin] : llvm::zip_equal(wanted.observers, twins))
    keepEffects(observer.time,
                after.join(twin, observer.isEarly ? nullptr : actual.actual));
  bool areSingleUsesKept = !positions.empty() && keepsSingleUses();
  for (auto [old, item] : llvm::zip_equal(wanted.items, actual.items)) {
    if (outside.relation.isOutOfTime())
      return;
    compareWrites(old, item);
    comparePieces(old, item);
    compareUses(old, item, areSingleUsesKept);
  }
}

void relateReadiness(Outside &outside, const Handover &wanted,
                     const Handover &actual, Term reach, ArrayRef<Time> twins) {
  ReadinessMatcher(outside, wanted, actual, reach, twins).run();
}

} // namespace weir::prover
