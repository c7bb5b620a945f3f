// The state at the start of any trip: what changes becomes a carried value.

#include "Symbolic/LoopRunner.h"

namespace weir::prover {

void LoopRunner::findVariables(ArrayRef<Sym> initial) {
  for (auto [index, sym] : llvm::enumerate(initial)) {
    machine.notePassedOn(sym);
    variables.push_back({getOrigin(index + 1), nullptr, sym});
    if (sym.ref.cell && loop.seemsToChange && loop.seemsToChange(index))
      facts.variables[variables.back().origin].changes = true;
  }
  for (auto [origin, field] : facts.assigned) {
    Slot *slot = state.findSlot(origin, field == kFieldCount
                                            ? std::nullopt
                                            : std::optional(Field(field)));
    if (!slot)
      continue;
    carriedSlots.insert(slot);
    if (field != kContent) {
      variables.push_back(
          {getOrigin(deriveOrigin(origin, field)), slot, slot->value});
      continue;
    }
    Cell *cell = slot->owner;
    const LoopFacts::Frame &frame = facts.frames[origin];
    Contents &one =
        contents.emplace_back(Contents{cell, memory.getContent(cell)});
    // With no ranges, the contents are one value, as those of channels are.
    one.ranges = frame.ranges;
    if (frame.isWhole)
      one.ranges = {{terms.index(0), cell->size}};
    if (one.ranges.empty())
      one.heads = {one.initial};
    for (Range range : one.ranges)
      one.heads.push_back(getWindow(one.initial, range));
  }
  for (Variable &variable : variables)
    if (variable.initial.ref.cell && facts.variables[variable.origin].changes)
      variable.fields = std::make_unique<Memory::Fields>(
          memory.describe(variable.initial.ref));
}

bool LoopRunner::isCarried(size_t field) const {
  return field == kContent || field == kIsBorrowed || field >= kWritten ||
         machine.loopGuesses.varyingFields[field];
}

void LoopRunner::makeViewHead(Variable &variable) {
  const Ref &first = variable.initial.ref;
  Ref ref = first;
  if (variable.fields) {
    for (auto [field, sym] : llvm::enumerate(*variable.fields))
      if (isCarried(field))
        sym = sym.term ? Sym(carry(sym.term)) : Sym(carry(sym.time));
    const LoopFacts::Variable &fact = facts.variables[variable.origin];
    ref = memory.createView(variable.origin, *variable.fields,
                            carry(first.size), first.cell.get());
    memory.history.link(ref.cell.get(), first);
    ref.cell->mayBeSlice |= fact.mayBeSlice;
    if (fact.pool && !memory.getPool(first.cell.get())) {
      ref.cell->pool = *fact.pool;
      memory.setContent(ref.cell.get(), ref.cell->get(kContent));
    }
    ref.shape = carry(first.shape);
  }
  ref.after = carry(first.after);
  ref.due = carry(first.due);
  ref.isUnawaited = false;
  ref.version = state.nextSerial();
  variable.head = ref;
}

void LoopRunner::carryAliases() {
  auto add = [&](size_t index, std::optional<size_t> other, const Ref &first,
                 Cell *cell) {
    Alias alias = memory.relate(variables[index].initial.ref, first);
    aliases.push_back(
        {index, other, cell, {carry(alias.condition), carry(alias.distance)}});
  };
  DenseMap<Cell *, SmallVector<size_t, 1>> byCell;
  DenseMap<Origin, size_t> byOrigin;
  for (auto [index, variable] : llvm::enumerate(variables)) {
    if (!variable.fields)
      continue;
    SetVector<Cell *> outer;
    SetVector<size_t> others;
    memory.forEachAlias(variable.initial.ref.cell.get(),
                        [&](Cell *cell, Alias) {
                          outer.insert(cell);
                          others.insert_range(byCell[cell]);
                        });
    for (Origin origin : facts.variables[variable.origin].aliases)
      if (auto other = byOrigin.find(origin); other != byOrigin.end())
        others.insert(other->second);
      else if (Cell *cell = state.findCell(origin); cell && isOuter(cell))
        outer.insert(cell);
    for (Cell *cell : outer)
      add(index, std::nullopt, memory.getWhole(cell), cell);
    for (size_t other : others)
      add(index, other, variables[other].initial.ref,
          variables[other].head.ref.cell.get());
    byCell[variable.initial.ref.cell.get()].push_back(index);
    byOrigin[variable.origin] = index;
  }
  for (const CarriedAlias &one : aliases)
    memory.setAlias(variables[one.variable].head.ref.cell.get(), one.cell.get(),
                    one.alias);
}

void LoopRunner::enterTrip() {
  // Views last, since they refer to the writes of their pools.
  for (bool wantsViews : {false, true})
    for (Variable &variable : variables) {
      const Sym &first = variable.initial;
      if ((first.ref.cell != nullptr) != wantsViews)
        continue;
      if (wantsViews)
        makeViewHead(variable);
      else if (!first.term)
        variable.head = carry(first.time, variable.slot == machine.host);
      else if (variable.slot) // As a load of it would be folded.
        variable.head = carry(machine.simplify(first.term));
      else
        variable.head = {carry(first.term), carry(getPoison(first))};
      if (variable.slot)
        assign(variable.slot, variable.head);
    }
  for (Contents &one : contents) {
    for (Term &head : one.heads)
      head = carry(head);
    memory.setContent(one.cell.get(), assemble(one, one.heads));
  }
  carryAliases();
}

} // namespace weir::prover
