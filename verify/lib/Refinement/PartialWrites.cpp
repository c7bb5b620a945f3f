#include "Refinement/PartialWrites.h"

namespace weir::prover {

void WriteMatcher::Writes::add(const OutsideAccess &access, size_t position,
                               Timeline &timeline) {
  pieces.push_back({access.fingerprint, access.guard, access.range, access.done,
                    access.isByHost});
  positions.push_back(position);
  promised.push_back(timeline.join(promised.back(),
                                   access.isScheduled ? nullptr : access.done));
}

WriteMatcher::WriteMatcher(Outside &outside)
    : outside(outside), terms(outside.terms) {
  Relation &relation = outside.relation;
  for (const OutsideAccess &access : relation.before.outsideAccesses)
    if (access.writes && access.done)
      storages.try_emplace(access.storage, Storage{.firstOp = access.op});
  for (auto [summary, side] : {std::pair(&relation.before, &Storage::before),
                               std::pair(&relation.after, &Storage::after)})
    for (auto [position, access] : llvm::enumerate(summary->outsideAccesses))
      if (auto entry = storages.find(access.storage);
          access.writes && entry != storages.end())
        (entry->second.*side).add(access, position, summary->timeline);
}

/// Whether no moment can come after only some of `pieces`.
static bool endAtOnce(ArrayRef<Piece> pieces) {
  return llvm::all_of(pieces, [&](const Piece &piece) {
    return !piece.isInLoop() && piece.done == pieces.front().done;
  });
}

void WriteMatcher::compare(const Handover &wanted, const Handover &actual,
                           Term reach, ArrayRef<Time> twins) {
  Timeline &before = outside.before, &after = outside.after;
  SmallVector<std::pair<Time, Time>> moments = {
      {wanted.declared, actual.actual}};
  for (auto [observer, twin] : llvm::zip_equal(wanted.observers, twins))
    if (observer.isEarly)
      moments.emplace_back(observer.time, twin);
    else if (observer.time)
      moments.emplace_back(before.join(observer.time, wanted.declared),
                           after.join(twin, actual.actual));
  auto keep = [&](const Storage &storage, auto isFinished) {
    for (auto [oldTime, time] : moments) {
      Term isMoot = oldTime ? isFinished(oldTime, time) : terms.truth(true);
      if (isMoot->isTrue())
        continue;
      Term isKept = outside.keepsPieces(
          ArrayRef(storage.before.pieces)
              .take_front(storage.before.countBefore(wanted)),
          ArrayRef(storage.after.pieces)
              .take_front(storage.after.countBefore(actual)),
          oldTime, time);
      outside.relation.add(
          Claim::ReadyAsEarly, reach, terms.either(isMoot, isKept),
          {storage.firstOp, actual.op}, "the first of several writes");
    }
  };
  for (auto [old, item] : llvm::zip(wanted.items, actual.items))
    if (auto entry = storages.find(old.lentKey);
        entry != storages.end() && !endAtOnce(entry->second.before.pieces))
      keep(entry->second, [&](Time oldTime, Time time) {
        return outside.isFinished(old, item, oldTime, time);
      });
  // The trace has the bytes of these.
  for (auto [name, written] : actual.hidden)
    if (auto entry = storages.find(name); entry != storages.end()) {
      const Writes &writes = entry->second.after;
      Time all =
          after.join(written, writes.promised[writes.countBefore(actual)]);
      keep(entry->second,
           [&](Time, Time time) { return after.covers(time, all); });
    }
}

} // namespace weir::prover
