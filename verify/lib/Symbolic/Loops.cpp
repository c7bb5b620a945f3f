// A loop's body runs once, for any trip. Whatever changes from trip to trip
// starts as a Carried term or a Head, and induction later finds which of those
// are equal. What changes, and what may alias, is guessed as LoopFacts says.

#include "Symbolic/Machine.h"

namespace weir::prover {

class LoopRunner {
public:
  LoopRunner(Machine &machine, const Machine::Loop &loop)
      : machine(machine), loop(loop), site(machine.site), terms(machine.terms),
        timeline(machine.timeline), state(machine.state),
        memory(machine.memory),
        facts(machine.lessons.loops[machine.getOrigin()]),
        depth(machine.loops.size() + 1) {}

  Syms run(ArrayRef<Sym> initial) {
    findVariables(initial);
    Term reach = machine.getReach(), hadPassed = machine.passed->value.term;
    scope = timeline.openLoop(depth, state.getPath());
    scope->hasTrips = loop.hasTrips;
    // What is required in a trip holds only if the loop gets that far.
    Term isRunning = terms.carry(terms.truth(true), depth);
    state.openScope(isRunning);
    start = state.getScope();
    machine.loops.push_back({facts, start});
    enterTrip();
    keepPassed(hadPassed);
    size_t outsideMoments = timeline.outsideMoments.size();

    Syms head, passed;
    for (const Variable &variable :
         ArrayRef(variables).take_front(initial.size()))
      head.push_back(variable.head);
    goesOn = loop.test(head, passed);
    if (machine.hasStopped())
      return {};
    goesOn = scope->goesOn = dropDecided(goesOn);
    machine.summary.recurrences.push_back(
        {isRunning, terms.both(isRunning, goesOn), nullptr});

    rememberExit(passed);

    Term hasTrips = loop.hasTrips ? state.decide(loop.hasTrips) : nullptr;
    state.openScope(hasTrips ? terms.both(goesOn, hasTrips) : goesOn);
    scope->tripPath = state.getPath();
    Syms next = loop.body(passed);
    if (machine.hasStopped())
      return {};
    machine.site = site;
    if (!loop.hasTrips)
      machine.summary.openLoops.push_back({goesOn, reach, site.op, depth,
                                           carriedSlots.contains(machine.passed)
                                               ? machine.passed->value.term
                                               : nullptr});
    closeTrip(next);

    if (outsideMoments != timeline.outsideMoments.size())
      keepWaitsOfTrip(isRunning);
    for (unsigned open = 0; open < 2; ++open) {
      machine.leaveScope();
      State::Changes changes = state.closeScope();
      for (Slot *slot : changes.keys())
        checkAssigned(slot);
    }
    machine.loops.pop_back();
    timeline.closeLoop(scope);
    Syms results = leaveLoop(passed.size());
    keepPassed(hadPassed);
    return results;
  }

private:
  struct Variable {
    Origin origin;
    /// Null for an argument of the loop.
    Slot *slot;
    Sym initial, head;
    /// For a view that changes: its fields at the entry and in this trip.
    std::unique_ptr<Memory::Fields> fields;
  };
  /// The contents of an outer cell, of which the body writes some ranges.
  struct Contents {
    CellRef cell;
    Term initial;
    SmallVector<Range, 1> ranges;
    /// For each range: in this trip, and after the loop.
    SmallVector<Term, 1> heads, exits;
  };
  struct CarriedAlias {
    size_t variable;
    /// Another variable, or else a cell from outside the loop.
    std::optional<size_t> other;
    CellRef cell;
    Alias alias;
  };
  /// A value at the point where the loop may end.
  struct Leaving {
    Sym sym;
    Origin origin;
    /// For a view of a cell that the loop made.
    std::unique_ptr<Memory::Fields> fields;
    SmallVector<std::pair<CellRef, Alias>, 1> outerAliases;
    SmallVector<std::pair<size_t, Alias>, 1> otherAliases;
  };

  bool isOuter(const Cell *cell) const { return cell->birth < start; }
  void learn(bool isNew) { machine.mustRetry |= isNew; }
  Origin getOrigin(uint64_t key) const {
    return deriveOrigin(site.context, reinterpret_cast<uintptr_t>(site.op),
                        key);
  }
  /// Canonicalization too drops what the enclosing branches decide.
  Term dropDecided(Term condition) {
    return condition->kind == Kind::And
               ? terms.both(state.decide(condition->args[0]),
                            state.decide(condition->args[1]))
               : condition;
  }
  Term carry(Term initial) { return terms.carry(initial, depth); }
  Time carry(Time initial, bool isHost = false) {
    machine.noteFenceUse(initial);
    return timeline.createHead(scope, initial, isHost);
  }
  void recur(Term carried, Term next) {
    machine.summary.recurrences.push_back(
        {carried, terms.assume(next, goesOn), loop.hasTrips});
  }
  void recur(Time head, Time next) {
    machine.noteFenceUse(next);
    head->second = next;
  }
  Term atExit(Term value) { return terms.atExit(value, goesOn, depth); }
  Time atExit(Time time) { return timeline.createExit(scope, time); }
  Term getWindow(Term content, Range range) {
    return terms.window(terms.read(content, range), range.length);
  }

  void findVariables(ArrayRef<Sym> initial) {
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

  Term assemble(const Contents &one, ArrayRef<Term> parts) {
    Term content = one.ranges.empty() ? parts.front() : one.initial;
    for (auto [range, part] : llvm::zip(one.ranges, parts))
      content = range == Range{terms.index(0), one.cell->size}
                    ? part
                    : terms.patch(content, range, part);
    return content;
  }

  SmallVector<Term, 1> takeApart(const Contents &one) {
    Term content = memory.getContent(one.cell.get());
    if (one.ranges.empty())
      return {content};
    return llvm::map_to_vector<1>(
        one.ranges, [&](Range range) { return getWindow(content, range); });
  }

  bool isCarried(size_t field) const {
    return field == kContent || field == kIsBorrowed || field >= kWritten ||
           machine.lessons.varyingFields[field];
  }

  void makeViewHead(Variable &variable) {
    const Ref &first = variable.initial.ref;
    Ref ref = first;
    if (variable.fields) {
      for (auto [field, sym] : llvm::enumerate(*variable.fields))
        if (isCarried(field))
          sym = sym.term ? Sym(carry(sym.term)) : Sym(carry(sym.time));
      const LoopFacts::Variable &fact = facts.variables[variable.origin];
      ref = memory.createView(variable.origin, *variable.fields,
                              carry(first.size), first.cell.get());
      ref.cell->mayBeSlice |= fact.mayBeSlice;

      if (fact.pool && !memory.getPool(first.cell.get())) {
        ref.cell->pool = *fact.pool;
        memory.setContent(ref.cell.get(), ref.cell->get(kContent));
      }
      ref.shape = carry(first.shape);
    }
    ref.after = carry(first.after);
    ref.due = carry(first.due);
    ref.version = state.nextSerial();
    variable.head = ref;
  }

  void carryAliases() {
    auto add = [&](size_t index, std::optional<size_t> other, const Ref &first,
                   Cell *cell) {
      Alias alias = memory.relate(variables[index].initial.ref, first);
      aliases.push_back({index,
                         other,
                         cell,
                         {carry(alias.condition), carry(alias.distance)}});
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
      memory.setAlias(variables[one.variable].head.ref.cell.get(),
                      one.cell.get(), one.alias);
  }

  void assign(Slot *slot, Sym value) {
    state.assign(slot, std::move(value));
    if (Cell *cell = slot->owner; cell && !slot->value.term)
      cell->log.scope = 0;
  }

  void enterTrip() {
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
        else
          variable.head = {carry(first.term),
                           variable.slot ? nullptr : carry(getPoison(first))};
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

  /// No loop undoes a failed assert, which a carried value alone does not show.
  void keepPassed(Term hadPassed) {
    if (carriedSlots.contains(machine.passed))
      state.assign(machine.passed,
                   terms.both(hadPassed, machine.passed->value.term));
  }

  Term getPoison(const Sym &sym) {
    return sym.poison ? sym.poison : terms.truth(false);
  }

  void closeView(Variable &variable, const Ref &next) {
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
    recur(head.size, next.size);
    recur(head.shape, next.shape);
    Memory::Fields fields = memory.describe(next);
    for (auto [field, now, later] : llvm::enumerate(*variable.fields, fields)) {
      if (!now.term) {
        recur(now.time, later.time);
      } else if (now.term->kind == Kind::Carried && now.term->id >= firstTerm) {
        recur(now.term, later.term);
      } else if (now.term != later.term) {
        machine.lessons.varyingFields.set(field);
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

  /// Checks that each way in which two next values may alias was expected.
  void closeAliases(ArrayRef<Sym> next) {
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

  void closeTrip(Syms &next) {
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

  /// Later trips cannot name the callees of this one, so what the trip blocks
  /// on is compared at its end.
  void keepWaitsOfTrip(Term isRunning) {
    machine.summary.handovers.push_back(
        {site.op,
         terms.apply("end of trip", kBytes,
                     {isRunning, machine.trace->value.term}),
         machine.getReach(), machine.blocked->value.time, machine.getHost()});
    machine.summary.handovers.back().mayWaitLonger = true;
  }

  void checkAssigned(Slot *slot) {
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

  void rememberExit(ArrayRef<Sym> passed) {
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

  /// Once its trip is over, nothing would check the interval of such a slice.
  void refuseSharedSlice(const Ref &ref) {
    memory.forEachAlias(ref.cell.get(), [&](Cell *cell, Alias) {
      if (cell->slab && !cell->slab->packing.isDisjoint && !isOuter(cell))
        machine.giveUp("a slice that may share bytes outlives its trip");
    });
  }

  void leaveView(Leaving &one) {
    Ref &ref = one.sym.ref;
    Ref old = ref;
    if (one.fields) {
      for (Sym &sym : *one.fields)
        sym = sym.term ? Sym(atExit(sym.term)) : Sym(atExit(sym.time));
      ref = memory.createView(one.origin, *one.fields, atExit(old.size),
                              old.cell.get());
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

  Syms leaveLoop(size_t resultCount) {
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

  Machine &machine;
  const Machine::Loop &loop;
  const Machine::Site site;
  Terms &terms;
  Timeline &timeline;
  State &state;
  Memory &memory;
  LoopFacts &facts;
  const unsigned depth;
  /// What was made inside the loop has a higher number than these.
  const size_t firstTerm = terms.getAll().size();
  unsigned start = 0;
  LoopScope *scope = nullptr;
  Term goesOn = nullptr;

  std::vector<Variable> variables;
  std::vector<Contents> contents;
  DenseSet<Slot *> carriedSlots;
  std::vector<CarriedAlias> aliases;
  /// The results, then the values of the assigned slots.
  std::vector<Leaving> leaving;
};

Syms Machine::runLoop(const Loop &loop, ArrayRef<Sym> initial) {
  summary.hasLoops = true;
  if (isInRegion())
    giveUp("it has no model in a region");
  if (options.unroll)
    return unroll(loop, Syms(initial), *options.unroll);
  return LoopRunner(*this, loop).run(initial);
}

} // namespace weir::prover
