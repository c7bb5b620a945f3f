#include "Symbolic/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

Sym Machine::select(Term condition, const Sym &a, const Sym &b,
                    uint64_t index) {
  if (a.ref.cell && isInWave())
    giveUp("a choice of storage has no model in a wave");
  // A merged view counts as up to date, so what goes into it is looked at
  // first.
  noteFenceUse(a.time);
  notePassedOn(a);
  noteFenceUse(b.time);
  notePassedOn(b);
  return memory.merge(condition, a, b, getOrigin(index));
}

Syms Machine::branch(Term condition, Arm onTrue, Arm onFalse) {
  condition = decide(condition);
  if (condition->isConstant())
    return condition->isTrue() ? onTrue() : onFalse();
  if (isInRegion())
    giveUp("it has no model in a region");

  std::array<Syms, 2> yielded;
  std::array<State::Changes, 2> changes;
  for (unsigned arm : {0, 1}) {
    llvm::SaveAndRestore outer(site);
    state.openScope(arm ? terms.negate(condition) : condition);
    yielded[arm] = arm ? onFalse() : onTrue();
    if (hasStopped())
      return {};
    for (const Sym &sym : yielded[arm]) {
      noteFenceUse(sym.time);
      notePassedOn(sym);
    }
    leaveScope();
    changes[arm] = state.closeScope();
  }

  SetVector<Slot *> slots;
  for (const State::Changes &arm : changes)
    slots.insert_range(arm.keys());
  // Views last, since merging them copies what the other slots hold.
  for (bool wantsViews : {false, true})
    for (Slot *slot : slots) {
      if ((slot->value.ref.cell != nullptr) != wantsViews)
        continue;
      auto valueIn = [&](const State::Changes &arm) {
        const auto *entry = arm.find(slot);
        return entry == arm.end() ? slot->value : entry->second.value;
      };
      Sym merged = memory.merge(condition, valueIn(changes[0]),
                                valueIn(changes[1]), getOrigin(slot->origin));
      if (slot == host)
        merged = timeline.advanceHost(getHost(), merged.time, nullptr);
      state.assign(slot, std::move(merged));
    }
  Syms results;
  for (auto [index, a, b] : llvm::enumerate(yielded[0], yielded[1]))
    results.push_back(memory.merge(condition, a, b, getOrigin(index)));
  firmHost = getHost();
  return results;
}

Syms Machine::unroll(const Loop &loop, Syms head, unsigned trips) {
  constexpr unsigned kMaxCertainTrips = 4096;
  llvm::SaveAndRestore outer(site);
  auto enterTrip = [&](unsigned trip) {
    site = outer.get();
    site.context = getOrigin(trip);
  };
  Term goesOn = nullptr;
  Syms leaving;
  for (unsigned trip = 0;; ++trip) {
    enterTrip(trip);
    goesOn = loop.test(head, leaving);
    if (hasStopped())
      return {};
    enterTrip(trip);
    goesOn = decide(goesOn);
    if (!goesOn->isTrue())
      break;
    if (trip == kMaxCertainTrips)
      giveUp("it has too many trips to unroll");
    head = loop.body(leaving);
    if (hasStopped())
      return {};
  }
  if (trips == 0) {
    assert((options.unroll || goesOn->isFalse()) &&
           "a proof must assume no bound");
    summary.bounds.push_back(terms.implies(getReach(), terms.negate(goesOn)));
    return leaving;
  }
  auto goOn = [&] {
    Site here = site;
    Syms next = loop.body(leaving);
    site = here;
    return hasStopped() ? Syms() : unroll(loop, next, trips - 1);
  };
  return branch(goesOn, goOn, [&] { return leaving; });
}

} // namespace weir::prover
