// The end of a trip: gives each carried value its next one, and checks the
// guesses that the trip began with.

#include "Symbolic/LoopRunner.h"

namespace weir::prover {

void LoopRunner::closeView(Variable &variable, const Ref &next) {
  LoopFacts::Variable &fact = facts.variables[variable.origin];
  const Ref &head = variable.head.ref;
  if (!variable.slot)
    machine.notePassedOn(next);
  recur(head.after, next.after);
  recur(head.due, next.due);
  if (!variable.fields) {
    fact.changes = next.cell != head.cell || next.offset != head.offset ||
                   next.size != head.size || next.shape != head.shape;
    return learn(fact.changes);
  }
  memory.history.link(head.cell.get(), next);
  recur(head.size, next.size);
  recur(head.shape, next.shape);
  Memory::Fields fields = memory.describe(next);
  for (auto [field, now, later] : llvm::enumerate(*variable.fields, fields)) {
    if (!now.term) {
      recur(now.time, later.time);
    } else if (now.term->kind == Kind::Carried && now.term->id >= firstTerm) {
      recur(now.term, later.term);
    } else if (now.term != later.term) {
      machine.loopGuesses.varyingFields.set(field);
      learn(true);
    }
  }
  refuseSharedSlice(next);

  if (next.cell->mayBeSlice || next.cell->slab)
    learn(!std::exchange(fact.mayBeSlice, true));
  if (memory.getPool(next.cell.get()) && next.cell->pool != head.cell->pool) {
    if (fact.pool || memory.getPool(variable.initial.ref.cell.get()))
      machine.giveUp("one value may be storage of two lifetimes that globals "
                     "have");
    learn(!std::exchange(fact.pool, next.cell->pool));
  }
}

void LoopRunner::closeAliases(ArrayRef<Sym> next) {
  DenseMap<Cell *, SmallVector<size_t, 1>> byCell;
  for (auto [index, variable] : llvm::enumerate(variables)) {
    if (!variable.fields)
      continue;
    auto expect = [&](Cell *assumed, Origin origin) {
      if (variable.head.ref.cell->aliases.contains(assumed))
        return;
      facts.variables[variable.origin].aliases.insert(origin);
      learn(true);
    };
    Cell *cell = next[index].ref.cell.get();
    memory.forEachAlias(cell, [&](Cell *one, Alias) {
      if (isOuter(one))
        expect(one, one->origin);
      for (size_t other : byCell[one])
        expect(variables[other].head.ref.cell.get(), variables[other].origin);
    });
    byCell[cell].push_back(index);
  }
  for (const CarriedAlias &one : aliases) {
    Alias alias = memory.relate(next[one.variable].ref,
                                one.other ? next[*one.other].ref
                                          : memory.getWhole(one.cell.get()));
    recur(one.alias.condition, alias.condition);
    recur(one.alias.distance,
          alias.condition->isFalse() ? one.alias.distance : alias.distance);
  }
}

void LoopRunner::closeTrip(Syms &next) {
  for (const Variable &variable : variables)
    if (variable.slot)
      next.push_back(variable.slot->value);
  for (auto [variable, later] : llvm::zip_equal(variables, next)) {
    const Sym &head = variable.head;
    if (head.ref.cell)
      closeView(variable, later.ref);
    else if (!head.term)
      recur(head.time, later.time);
    else
      recur(head.term, later.term);
    if (head.poison)
      recur(head.poison, getPoison(later));
  }
  for (const Contents &one : contents)
    for (auto [head, later] : llvm::zip_equal(one.heads, takeApart(one)))
      recur(head, later);
  closeAliases(next);
}

void LoopRunner::keepWaitsOfTrip(Term isRunning) {
  machine.summary.handovers.push_back(
      {site.op,
       terms.apply("end of trip", kBytes,
                   {isRunning, machine.trace->value.term}),
       machine.getReach(), machine.blocked->value.time, machine.getHost()});
  machine.summary.handovers.back().mayWaitLonger = true;
}

void LoopRunner::checkAssigned(Slot *slot) {
  if (slot->birth > start)
    return;
  unsigned field = kFieldCount;
  if (Cell *cell = slot->owner) {
    field = slot - cell->slots.data();
    // The writes that a cell has seen go with its contents.
    if (field == kSeenWrites) {
      field = kContent;
      slot = &cell->slots[kContent];
      learn(!std::exchange(facts.frames[cell->origin].isWhole, true));
    }
  }
  if (carriedSlots.contains(slot))
    return;
  facts.assigned.insert({slot->origin, field});
  learn(true);
}

} // namespace weir::prover
