// A loop's body is executed once, for any trip. Whatever changes from trip to
// trip starts as a Carried term, and Induction.h later finds which of those are
// equal. Aliasing and work in flight are assumed as LoopFacts says.

#include "Prover/Executor.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

class LoopRunner {
public:
  LoopRunner(Executor &executor, const Executor::Loop &loop)
      : executor(executor), loop(loop), terms(executor.terms),
        heap(executor.heap), timeline(executor.timeline),
        facts(executor.lessons.loops[executor.getOrigin(loop.op)]),
        depth(executor.loopDepth + 1), outerPath(heap.getPath()),
        firstTime(timeline.getNextId()) {}

  LogicalResult run(ArrayRef<Sym> initial, Syms &results) {
    for (auto [index, sym] : llvm::enumerate(initial))
      variables.push_back(
          {executor.getOrigin(loop.op, index + 1), nullptr, sym});
    for (Origin origin : facts.assigned)
      if (Slot *slot = heap.findSlot(origin))
        variables.push_back(
            {executor.getOrigin(loop.op, origin), slot, slot->value});

    llvm::SaveAndRestore nested(executor.loopDepth, depth);
    for (const auto &given : executor.givenMoments)
      if (given.time->isFence && !given.time->links.empty())
        executor.signalledBeforeLoop.insert(given.time);
    llvm::SaveAndRestore forgets(heap.keepsFinishedWrites, false);
    Timeline::Snapshot entry = timeline.save();
    heap.openScope(terms.truth(true));
    start = heap.getChanges().start;
    enterTrip();
    Syms head, passed, next;
    for (const Variable &variable :
         ArrayRef(variables).take_front(initial.size()))
      head.push_back(variable.head);
    if (failed(loop.test(head, goesOn, passed)))
      return failure();

    if (!isa<scf::ForOp>(loop.op))
      executor.summary.openLoops.push_back({goesOn, outerPath, loop.op});
    rememberExit(passed);

    SmallVector<TimeNode::Link> waited;
    auto noteWaits = [&](Timeline::Snapshot since, Term condition) {
      for (Time time : timeline.getPastSince(since))
        if (isOuter(time))
          waited.push_back({time, condition});
    };
    noteWaits(entry, nullptr);

    entry = timeline.save();
    Term hasTrips = loop.hasTrips ? heap.decide(loop.hasTrips) : nullptr;
    heap.openScope(hasTrips ? terms.both(goesOn, hasTrips) : goesOn);
    if (failed(loop.body(passed, next)))
      return failure();
    if (hasTrips)
      noteWaits(entry, hasTrips);
    for (auto [index, variable] : llvm::enumerate(variables))
      variable.next = variable.slot ? variable.slot->value : next[index];
    closeRecurrences();
    Heap::Changes body = heap.closeScope();
    checkInFlight(body);
    Heap::Changes test = heap.closeScope();
    for (const Heap::Changes *changes : {&test, &body}) {
      for (Slot *slot : changes->slots.keys())
        if (isOuter(slot))
          checkAssigned(slot);
      heap.kill(changes->born);
    }
    for (Cell *cell : test.touched) {
      auto isFromLoop = [&](const Pending &pending) {
        return pending.serial > start;
      };
      llvm::erase_if(cell->writes, isFromLoop);
      llvm::erase_if(cell->reads, isFromLoop);
    }
    leaveLoop(passed.size(), results);
    if (!waited.empty())
      timeline.wait(timeline.create(nullptr, waited), loop.op);
    return success();
  }

private:
  using Guess = LoopFacts::Variable::Guess;

  struct Variable {
    Origin origin;
    /// Null for an argument of the loop.
    Slot *slot;
    Sym initial, head, next;
    /// For a reference with a cell of its own.
    Cell *cell = nullptr;
    Term content = nullptr;
    SmallVector<Pending> inherited;
  };
  struct CarriedAlias {
    Variable *variable;
    /// Another variable, or else a cell from outside the loop.
    Variable *other;
    Cell *cell;
    Term condition;
  };
  /// The state of a cell at the point where the loop may end.
  struct CellAtExit {
    Term content;
    SmallVector<std::pair<Cell *, Term>> aliases;
    SmallVector<Pending> inFlight;
    Cell *after = nullptr;
  };

  bool isOuter(const Slot *slot) const { return slot->birth < start; }
  bool isOuter(Time time) const { return !time || time->id < firstTime; }

  void learn(bool isNew) { executor.mustRetry |= isNew; }

  Term carry(Term initial) {
    return terms.makeVariable(Kind::Carried, initial->width, initial,
                              terms.getAll().size(), depth);
  }
  void recur(Term carried, Term next) {
    executor.summary.recurrences.push_back(
        {carried, terms.assume(next, goesOn), loop.hasTrips});
  }
  Term atExit(Term value) {
    return terms.make(Kind::Exit, value->width,
                      {terms.assume(value, terms.negate(goesOn)), goesOn},
                      depth);
  }

  Variable *findVariable(Origin origin) {
    auto *found = llvm::find_if(
        variables, [&](const Variable &one) { return one.origin == origin; });
    return found == variables.end() ? nullptr : found;
  }

  void makeHead(Variable &variable) {
    const Sym &initial = variable.initial;
    if (initial.term) {
      variable.head = carry(initial.term);
      return;
    }
    const LoopFacts::Variable &fact = facts.variables[variable.origin];
    variable.head = initial;
    if (!initial.ref.cell) {
      if (fact.guess != Guess::Unchanged)
        variable.head = timeline.create(
            loop.op,
            {{fact.guess == Guess::Advances ? initial.time : nullptr}});
      return;
    }
    Ref &ref = variable.head.ref;
    ref = {ref.cell, carry(ref.offset), carry(ref.size), carry(ref.shape),
           heap.nextSerial()};
    if (fact.guess == Guess::Unchanged)
      return;
    Cell *first = initial.ref.cell;
    variable.content = carry(first->getContent());
    ref.cell = variable.cell =
        heap.createCell(variable.origin, variable.content);
    heap.expose(ref.cell, first->exposure, first->lifetime);
    heap.expose(ref.cell, fact.exposure, fact.lifetime);
  }

  void carryAliases(Variable &variable) {
    Cell *first = variable.initial.ref.cell;
    const SetVector<Origin> &learned = facts.variables[variable.origin].aliases;
    SetVector<Cell *> outer;
    outer.insert(first);
    outer.insert_range(first->aliases.keys());
    for (Origin origin : learned)
      if (Cell *cell = heap.findCell(origin))
        outer.insert(cell);
    for (Cell *cell : outer)
      if (isOuter(cell))
        aliases.push_back(
            {&variable, nullptr, cell, carry(heap.getAliasing(first, cell))});
    for (Variable &other : llvm::make_range(variables.begin(), &variable)) {
      if (!other.cell)
        continue;
      Term atFirst = heap.getAliasing(first, other.initial.ref.cell);
      if (!atFirst->isFalse() || learned.contains(other.origin))
        aliases.push_back({&variable, &other, other.cell, carry(atFirst)});
    }
  }

  void inheritInFlight(Variable &variable) {
    Cell *first = variable.initial.ref.cell;
    const auto *fact = facts.inFlight.find(variable.origin);
    Variable *witness = fact == facts.inFlight.end()
                            ? nullptr
                            : findVariable(fact->second.witness);
    for (const Pending &pending :
         llvm::concat<Pending>(first->writes, first->reads)) {
      Time covering =
          witness && (fact->second.writes || pending.mode == Pending::Read)
              ? witness->initial.time
              : nullptr;
      if (!terms
               .implies(pending.guard,
                        timeline.coversWithHost(covering, pending.actor.time))
               ->isTrue())
        variable.inherited.push_back(pending);
    }
    for (const Pending &pending : variable.inherited)
      heap.addPending(variable.cell, pending);
  }

  void enterTrip() {
    for (Variable &variable : variables)
      makeHead(variable);
    for (Variable &variable : variables)
      if (variable.cell) {
        carryAliases(variable);
        inheritInFlight(variable);
      }
    for (const CarriedAlias &alias : aliases)
      heap.setAliasing(alias.variable->cell, alias.cell, alias.condition);
    for (Variable &variable : variables)
      if (variable.slot)
        heap.assign(variable.slot, variable.head);
    for (auto &[origin, fact] : facts.inFlight) {
      Variable *witness = findVariable(fact.witness);
      Time time = witness ? witness->head.time : timeline.create(fact.op);
      if (Cell *cell = heap.findCell(origin))
        heap.addPending(cell, {fact.writes ? Pending::Write : Pending::Read,
                               {fact.op, terms.apply("earlier trip", 1), time},
                               {},
                               outerPath});
    }
  }

  void closeReference(Variable &variable) {
    LoopFacts::Variable &fact = facts.variables[variable.origin];
    const Ref &head = variable.head.ref, &next = variable.next.ref;
    recur(head.offset, next.offset);
    recur(head.size, next.size);
    recur(head.shape, next.shape);
    if (!variable.cell) {
      if (next.cell != head.cell)
        learn(std::exchange(fact.guess, Guess::Anything) != Guess::Anything);
      return;
    }
    recur(variable.content, next.cell->getContent());
    if ((variable.cell->exposure | next.cell->exposure) !=
        variable.cell->exposure) {
      fact.exposure = fact.exposure | next.cell->exposure;
      fact.lifetime = next.cell->lifetime;
      learn(true);
    }
    auto expect = [&](Cell *assumed, Origin origin) {
      if (!variable.cell->aliases.contains(assumed)) {
        fact.aliases.insert(origin);
        learn(true);
      }
    };
    if (isOuter(next.cell))
      expect(next.cell, next.cell->origin);
    for (Cell *cell : next.cell->aliases.keys())
      if (isOuter(cell))
        expect(cell, cell->origin);
    for (Variable &other : llvm::make_range(variables.begin(), &variable))
      if (other.cell &&
          !heap.getAliasing(next.cell, other.next.ref.cell)->isFalse())
        expect(other.cell, other.origin);
  }

  void closeMoment(Variable &variable) {
    Guess &guess = facts.variables[variable.origin].guess;
    Time head = variable.head.time, next = variable.next.time;
    if (guess == Guess::Unchanged && next != head) {
      guess = Guess::Advances;
      learn(true);
    } else if (guess == Guess::Advances &&
               !timeline.covers(next, variable.initial.time)->isTrue()) {
      guess = Guess::Anything;
      learn(true);
    }
  }

  void closeRecurrences() {
    for (Variable &variable : variables) {
      if (variable.head.term)
        recur(variable.head.term, variable.next.term);
      else if (variable.head.ref.cell)
        closeReference(variable);
      else
        closeMoment(variable);
    }
    for (const CarriedAlias &alias : aliases)
      recur(alias.condition,
            heap.getAliasing(alias.variable->next.ref.cell,
                             alias.other ? alias.other->next.ref.cell
                                         : alias.cell));
  }

  void checkAssigned(Slot *slot) {
    if (llvm::none_of(variables,
                      [&](const Variable &one) { return one.slot == slot; })) {
      facts.assigned.insert(slot->origin);
      learn(true);
    }
  }

  /// Checks what is still running on `cell` when the trip ends against what is
  /// assumed of `origin` when the next begins.
  void checkInFlight(Origin origin, const Cell &cell, const Heap::Changes &body,
                     function_ref<bool(const Pending &)> isAccountedFor) {
    Term path = terms.both(outerPath, goesOn);
    auto isDoneBy = [&](Time time, const Pending &pending) {
      Time both = timeline.join(time, body.host);
      return terms
          .implies(terms.both(path, pending.guard),
                   timeline.covers(both, pending.actor.time))
          ->isTrue();
    };
    SmallVector<const Pending *> running;
    for (const Pending &pending :
         llvm::concat<const Pending>(cell.writes, cell.reads))
      if (pending.mode != Pending::Due && !pending.actor.time->isPast &&
          !isAccountedFor(pending) && !isDoneBy(nullptr, pending))
        running.push_back(&pending);
    if (running.empty())
      return;
    auto coversAll = [&](const Variable &variable) {
      return !variable.head.term && !variable.head.ref.cell &&
             llvm::all_of(running, [&](const Pending *pending) {
               return isDoneBy(variable.next.time, *pending);
             });
    };
    bool writes = llvm::any_of(running, [](const Pending *pending) {
      return pending->mode != Pending::Read;
    });
    const auto *witness = llvm::find_if(variables, coversAll);
    auto [entry, isNew] = facts.inFlight.insert(
        {origin,
         {witness == variables.end() ? 0 : witness->origin, writes,
          running.front()->actor.op}});
    LoopFacts::InFlight &fact = entry->second;
    learn(isNew || (writes && !std::exchange(fact.writes, true)));
    if (Variable *assumed = findVariable(fact.witness);
        assumed && !coversAll(*assumed)) {
      fact.witness = 0;
      learn(true);
    }
  }

  void checkInFlight(const Heap::Changes &body) {
    // Wrong guesses on aliasing would teach too much here.
    if (executor.mustRetry)
      return;
    for (Cell *cell : heap.getChanges().touched)
      if (isOuter(cell))
        checkInFlight(cell->origin, *cell, body, [&](const Pending &pending) {
          return pending.serial < start;
        });
    for (Variable &variable : variables) {
      auto isInherited = [&](const Pending &pending) {
        return llvm::any_of(variable.inherited, [&](const Pending &first) {
          return first.actor.time == pending.actor.time &&
                 first.mode == pending.mode && first.range == pending.range &&
                 Terms::entails(pending.guard, first.guard);
        });
      };
      if (variable.cell)
        checkInFlight(variable.origin, *variable.next.ref.cell, body,
                      isInherited);
    }
  }

  void rememberExit(ArrayRef<Sym> passed) {
    leaving.assign(passed.begin(), passed.end());
    for (const Variable &variable : variables)
      if (variable.slot)
        leaving.push_back(variable.slot->value);
    SetVector<Cell *> cells;
    for (const Sym &sym : leaving)
      if (sym.ref.cell && !isOuter(sym.ref.cell))
        cells.insert(sym.ref.cell);
    for (Cell *cell : heap.getChanges().touched)
      if (isOuter(cell))
        cells.insert(cell);
    for (Cell *cell : cells) {
      CellAtExit &state = cellsAtExit[cell];
      state.content = cell->getContent();
      llvm::append_range(state.aliases, cell->aliases);
      for (const Pending &pending :
           llvm::concat<Pending>(cell->writes, cell->reads))
        if (pending.serial > start &&
            !terms
                 .implies(pending.guard,
                          timeline.coversWithHost(nullptr, pending.actor.time))
                 ->isTrue()) {
          state.inFlight.push_back(pending);
          boundary.insert(pending.actor.time);
        }
    }
    for (const Variable &variable : variables)
      if (variable.initial.time)
        boundary.insert(variable.initial.time);
    for (const Sym &sym : leaving)
      if (sym.time)
        boundary.insert(sym.time);
    // What a moment of the last trip comes after, taken while that is known.
    for (const Sym &sym : leaving)
      for (Time earlier : boundary)
        if (!isOuter(sym.time) && earlier != sym.time &&
            timeline.covers(sym.time, earlier)->isTrue())
          orders.emplace_back(sym.time, earlier);
  }

  void leaveLoop(size_t resultCount, Syms &results) {
    DenseMap<Time, Time> times;
    auto outside = [&](Time time) {
      if (isOuter(time))
        return time;
      Time &copy = times[time];
      return copy =
                 copy ? copy : timeline.create(time->op ? time->op : loop.op);
    };
    for (auto [later, earlier] : orders)
      outside(earlier);
    for (auto [later, earlier] : orders)
      timeline.link(outside(later), {outside(earlier)});

    for (auto &[cell, state] : cellsAtExit) {
      state.after = cell;
      if (!isOuter(cell)) {
        state.after = heap.createCell(
            executor.getOrigin(loop.op, ~cell->origin), atExit(state.content));
        heap.expose(state.after, cell->exposure, cell->lifetime);
      }
      for (Pending pending : state.inFlight) {
        pending.actor.time = outside(pending.actor.time);
        pending.actor.wave = nullptr;
        pending.actor.fingerprint = atExit(pending.actor.fingerprint);
        if (pending.guard->level >= depth)
          pending.guard = outerPath;
        if (pending.range.length)
          pending.range =
              isOuter(cell) && std::max(pending.range.offset->level,
                                        pending.range.length->level) < depth
                  ? pending.range
                  : Range();
        heap.addPending(state.after, pending);
      }
    }
    for (auto &[cell, state] : cellsAtExit)
      for (auto [alias, condition] : state.aliases) {
        const auto *other = cellsAtExit.find(alias);
        if (!isOuter(cell) && (isOuter(alias) || other != cellsAtExit.end()))
          heap.setAliasing(state.after,
                           isOuter(alias) ? alias : other->second.after,
                           atExit(condition));
      }

    for (Sym &sym : leaving) {
      if (Ref &ref = sym.ref; ref.cell)
        ref = {isOuter(ref.cell) ? ref.cell : cellsAtExit[ref.cell].after,
               atExit(ref.offset), atExit(ref.size), atExit(ref.shape),
               heap.nextSerial()};
      sym.term = sym.term ? atExit(sym.term) : nullptr;
      sym.time = outside(sym.time);
    }
    results.assign(leaving.begin(), leaving.begin() + resultCount);
    for (const Variable &variable : variables)
      if (variable.slot)
        heap.assign(variable.slot, leaving[resultCount++]);
  }

  Executor &executor;
  const Executor::Loop &loop;
  Terms &terms;
  Heap &heap;
  Timeline &timeline;
  LoopFacts &facts;
  unsigned depth;
  Term outerPath;
  /// What was made inside the loop has a higher number than these.
  unsigned firstTime, start = 0;

  SmallVector<Variable, 0> variables;
  SmallVector<CarriedAlias> aliases;
  Term goesOn = nullptr;
  /// The results, then the values of the assigned slots, where the loop ends.
  Syms leaving;
  MapVector<Cell *, CellAtExit> cellsAtExit;
  SetVector<Time> boundary;
  SmallVector<std::pair<Time, Time>> orders;
};

LogicalResult Executor::runLoop(const Loop &loop, ArrayRef<Sym> initial,
                                Syms &results) {

  summary.hasLoops = true;
  if (unroll)
    return unrollLoop(loop, Syms(initial), *unroll, results);
  return LoopRunner(*this, loop).run(initial, results);
}

/// Trips that are certain do not count against `trips`.
LogicalResult Executor::unrollLoop(const Loop &loop, Syms head, unsigned trips,
                                   Syms &results) {
  constexpr unsigned kMaxCertainTrips = 4096;
  llvm::SaveAndRestore outer(context);
  Term goesOn = nullptr;
  Syms passed;
  for (unsigned trip = 0;; ++trip) {
    context = getOrigin(loop.op, trip);
    if (failed(loop.test(head, goesOn, passed)))
      return failure();
    goesOn = heap.decide(goesOn);
    if (!goesOn->isTrue())
      break;
    if (trip == kMaxCertainTrips)
      return giveUp(loop.op, "it has too many trips to unroll");
    if (failed(loop.body(passed, head)))
      return failure();
  }
  auto stop = [&](Syms &yielded) {
    yielded = passed;
    return success();
  };
  if (trips == 0) {
    assert((unroll || goesOn->isFalse()) && "a proof must assume no bound");
    summary.bounds.push_back(
        terms.implies(heap.getPath(), terms.negate(goesOn)));
    return stop(results);
  }
  auto goOn = [&](Syms &yielded) {
    Syms next;
    return failure(failed(loop.body(passed, next)) ||
                   failed(unrollLoop(loop, next, trips - 1, yielded)));
  };
  return runBranch(loop.op, goesOn, goOn, stop, results);
}

} // namespace weir::prover
