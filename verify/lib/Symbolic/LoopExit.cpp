// The state after a loop: that of the first trip whose test fails.

#include "Symbolic/LoopRunner.h"

namespace weir::prover {

void LoopRunner::rememberExit(ArrayRef<Sym> passed) {
  for (auto [index, sym] : llvm::enumerate(passed))
    leaving.push_back({sym, getOrigin(~index)});
  for (const Variable &variable : variables)
    if (variable.slot)
      leaving.push_back({variable.slot->value, getOrigin(~variable.origin)});
  DenseMap<Cell *, SmallVector<size_t, 1>> byCell;
  for (auto [index, one] : llvm::enumerate(leaving)) {
    machine.noteFenceUse(one.sym.time);
    const Ref &ref = one.sym.ref;
    if (!ref.cell || isOuter(ref.cell.get()))
      continue;
    refuseSharedSlice(ref);
    one.fields = std::make_unique<Memory::Fields>(memory.describe(ref));
    memory.forEachAlias(ref.cell.get(), [&](Cell *cell, Alias) {
      if (isOuter(cell))
        one.outerAliases.emplace_back(
            cell, memory.relate(ref, memory.getWhole(cell)));
      for (size_t other : byCell[cell])
        one.otherAliases.emplace_back(
            other, memory.relate(ref, leaving[other].sym.ref));
    });
    byCell[ref.cell.get()].push_back(index);
  }
  for (Contents &one : contents)
    one.exits = takeApart(one);
}

void LoopRunner::refuseSharedSlice(const Ref &ref) {
  memory.forEachAlias(ref.cell.get(), [&](Cell *cell, Alias) {
    if (cell->slab && !cell->slab->packing.isDisjoint && !isOuter(cell))
      machine.giveUp("a slice that may share bytes outlives its trip");
  });
}

void LoopRunner::leaveView(Leaving &one) {
  Ref &ref = one.sym.ref;
  Ref old = ref;
  if (one.fields) {
    for (Sym &sym : *one.fields)
      sym = sym.term ? Sym(atExit(sym.term)) : Sym(atExit(sym.time));
    ref = memory.createView(one.origin, *one.fields, atExit(old.size),
                            old.cell.get());
    memory.history.link(ref.cell.get(), old);
    auto link = [&](Cell *other, Alias alias) {
      memory.setAlias(ref.cell.get(), other,
                      {atExit(alias.condition), atExit(alias.distance)});
    };
    for (auto &[cell, alias] : one.outerAliases)
      link(cell.get(), alias);
    for (auto [other, alias] : one.otherAliases)
      link(leaving[other].sym.ref.cell.get(), alias);
  } else {
    ref.offset = atExit(old.offset);
    ref.size = atExit(old.size);
  }
  ref.shape = atExit(old.shape);
  ref.after = atExit(old.after);
  ref.due = atExit(old.due);
  ref.version = state.nextSerial();
}

Syms LoopRunner::leaveLoop(size_t resultCount) {
  SmallVector<Slot *> slots(resultCount, nullptr);
  for (const Variable &variable : variables)
    if (variable.slot)
      slots.push_back(variable.slot);
  for (bool wantsViews : {false, true})
    for (auto [one, slot] : llvm::zip_equal(leaving, slots)) {
      Sym &sym = one.sym;
      if ((sym.ref.cell != nullptr) != wantsViews)
        continue;
      if (wantsViews)
        leaveView(one);
      else if (sym.term)
        sym = {atExit(sym.term), sym.poison ? atExit(sym.poison) : nullptr};
      else if (slot == machine.host)
        sym = timeline.createExit(scope, sym.time, machine.getHost());
      else
        sym = atExit(sym.time);
      if (slot)
        assign(slot, sym);
    }
  for (Contents &one : contents) {
    for (Term &part : one.exits)
      part = atExit(part);
    for (Range range : one.ranges)
      machine.noteLoopWrite(one.cell.get(), range);
    memory.setContent(one.cell.get(), assemble(one, one.exits));
  }
  machine.firmHost = machine.getHost();
  return llvm::map_to_vector<4>(ArrayRef(leaving).take_front(resultCount),
                                [](const Leaving &one) { return one.sym; });
}

} // namespace weir::prover
