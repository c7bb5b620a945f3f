// Asserts, and code that cannot be seen. The events so far are one term, the
// trace: each is an unknown function of the trace before it and of all that it
// can see, and whatever it gives back is a function of the new trace.

#include "Symbolic/Machine.h"

namespace weir::prover {

/// All that outlasts a call: the globals, what they share and own, channels,
/// parameters, and the buffers that callees lent.
void Machine::observeGlobals(SmallVectorImpl<Term> &into) {
  for (auto &[name, global] : interface.state) {
    if (!global.isMutable || global.describesView)
      continue;
    Sym sym = showGlobal(name);
    addObservation(sym, global.type, into);
    if (sym.ref.cell && !global.type.isConstant)
      into.append({isNotOwn(sym.ref.cell.get()), findCalleeBuffer(sym.ref)});
  }
  Term sharing = terms.index(0);
  for (const auto &[names, overlap] :
       interface.state.empty() ? Sharing() : findSharing({}))
    sharing = terms.add(
        sharing, terms.ite(overlap.shares,
                           terms.apply(names.first + " is " + names.second,
                                       kIndexWidth, overlap.distance),
                           terms.index(0)));
  into.append({sharing, peekShared(kChannels), peekShared(kParameters),
               peekShared(kCalls), borrowedChanges->value.term});
}

/// Unseen code can tell if it writes to what it also reaches another way.
Term Machine::describeOverlaps(const Event &event) {
  SmallVector<Ref> reached;
  for (const Event::Operand &operand : event.operands)
    if (operand.sym.ref.cell)
      reached.push_back(operand.sym.ref);
  for (auto &[name, global] : interface.globals)
    if (event.seesGlobals && global.isMutable && global.type.isStorage())
      reached.push_back(globals[name]->value.ref);
  Term all = terms.index(0);
  size_t position = 0;
  for (const Event::Operand &operand : event.operands) {
    if (!operand.sym.ref.cell)
      continue;
    for (auto [other, ref] : llvm::enumerate(reached))
      if (operand.isWritten && other != position)
        all = terms.add(
            all, terms.ite(memory.overlap(operand.sym.ref, ref),
                           terms.apply(
                               "overlap", kIndexWidth,
                               {terms.index(position), terms.index(other),
                                memory.relate(operand.sym.ref, ref).distance}),
                           terms.index(0)));
    ++position;
  }
  return all;
}

void Machine::handOverGlobals(Handover &handover) {
  for (auto &[name, global] : interface.state)
    if (global.isMutable)
      addToHandover(handover, nameGlobal(name), showGlobal(name), global.type);
}

void Machine::check(uint64_t name, Term holds, Term status) {
  holds = decide(holds);
  if (isInRegion())
    giveUp("it has no model in a region");
  if (holds->isTrue())
    return;
  // A call that fails leaves the globals to the next one, and its effects stay.
  SmallVector<Term> seen = {trace->value.term};
  if (status)
    seen.push_back(status);
  observeGlobals(seen);
  Term failure = terms.make(Kind::Call, kBytes, seen, name);
  for (auto &[name, global] : interface.state)
    if (Cell *cell = globals[name]->value.ref.cell.get();
        cell && global.isMutable) {
      require(Claim::NotFreed,
              terms.either(holds, terms.negate(cell->get(kIsFreed))));
      touchSlices(cell);
    }
  // A term cannot say what was waited for, or what a timepoint in a global
  // stands for.
  bool storesMoments =
      llvm::any_of(interface.state.values(), [](const GlobalInfo &global) {
        return global.isStored && global.type.isMoment();
      });
  if (storesMoments || !timeline.outsideMoments.empty()) {
    Handover handover{site.op, failure,
                      terms.both(getReach(), terms.negate(holds)),
                      blocked->value.time, getHost()};
    handover.mayWaitLonger = true;
    if (storesMoments)
      handOverGlobals(handover);
    finishHandover(std::move(handover));
  }
  state.assign(trace, terms.ite(holds, trace->value.term, failure));
  state.assign(passed, terms.both(passed->value.term, holds));
}

SmallVector<Time, 0> Machine::getLoopCalls() const {
  return llvm::map_to_vector<0>(loopCalls.values(), [](const Slot *sample) {
    return sample->value.time;
  });
}

/// A later trip has no name for the end of this call. But what holds of any one
/// run that an unknown function may pick holds of all.
void Machine::sampleLoopCall(Time done, Origin origin) {
  if (!done || loops.empty())
    return;
  mustRetry |= loopGuesses.loopCalls.insert(origin);
  auto *entry = loopCalls.find(origin);
  if (entry == loopCalls.end())
    return;
  Slot *sample = entry->second;
  summary.loopCallEnds[entry - loopCalls.begin()] = done;
  state.assign(sample,
               timeline.select(terms.apply("is picked", 1, done->outsideKey),
                               done, sample->value.time));
}

/// Where BEFORE has values, what unseen code has got hold of stays as it is.
void Machine::protectIfValue(const Ref &ref) {
  if (!interface.hasLentStorage)
    makeConstant(ref);
}

void Machine::reassignGlobals(Term call) {
  auto getKey = [&](StringAttr name) {
    return std::array{call, terms.apply(nameGlobal(name), kIndexWidth)};
  };
  // Unseen code may have moved the storage of one global into any other.
  for (auto &[name, global] : interface.globals)
    if (const Ref &ref = globals[name]->value.ref;
        ref.cell && global.isMutable) {
      noteHeld(name);
      protectIfValue(ref);
      memory.forEachAlias(ref.cell.get(), [&](Cell *one, Alias) {
        if (!memory.getPool(one))
          one->pool = global.type.lifetime;
      });
      memory.expose(
          ref.cell.get(), terms.truth(true),
          terms.subtract(terms.apply("leaked", kIndexWidth, getKey(name)),
                         ref.offset));
    }
  for (auto &[name, global] : interface.globals)
    if (global.isMutable)
      state.assign(globals[name],
                   invent(global.type, getKey(name), nameGlobal(name),
                          getOrigin(globals[name]->origin), /*isGlobal=*/true,
                          /*isLent=*/false,
                          /*isGuard=*/global.guarded != nullptr));
  for (StringAttr name : interface.globals.keys())
    noteHeld(name);
  for (auto &[name, global] : interface.globals)
    if (global.guarded) {
      Cell *cell = globals[global.guarded]->value.ref.cell.get();
      cell->slots[kWritten].value = cell->slots[kAccessed].value =
          globals[name]->value;
      sampleLoopCall(globals[name]->value.time,
                     getOrigin(globals[name]->origin));
    }
}

/// A callee that is given a fence of the caller may signal it at any time, and
/// the caller then takes its storage back. That is not so of a fence that the
/// function itself waits for.
void Machine::noteFencesPassedOn(const Event &event) {
  if (event.isAsynchronous ||
      llvm::none_of(interface.arguments, std::mem_fn(&ValueType::isStorage)))
    return;
  for (const Event::Operand &operand : event.operands)
    for (Time time : getEvents(operand.sym.time))
      if (operand.type.form == ValueType::Fence && time->outsideKey &&
          !time->op && fences.contains(time))
        fencesPassedOn.push_back(
            {site.op, time, /*isJoined=*/time != operand.sym.time});
}

void Machine::checkFencesPassedOn() {
  for (auto [op, fence, isJoined] : fencesPassedOn)
    if (worksOnLentStorage &&
        (isJoined || fences[fence].isWaitedFor->isFalse())) {
      site.op = op;
      giveUp("it may signal a fence of the caller, who has lent storage");
    }
}

void Machine::markForeign(Cell *cell, Term address) {
  if (!memory.getPool(cell))
    memory.assignShared(cell, kAddress, address);
  memory.assignShared(cell, kIsForeign, terms.truth(true));
}

void Machine::letKeep(const Ref &ref, Term address) {
  Cell *cell = ref.cell.get();
  if (cell->lentKey && !cell->isArgument)
    return;
  if (cell->mayBeSlice || (cell->slab && !cell->slab->packing.isDisjoint))
    giveUp("it may keep a slice whose bytes another may share");
  markForeign(cell, address);
  memory.assignShared(cell, kIsBorrowed, terms.truth(true));
}

std::pair<Term, Time> Machine::runEvent(const Event &event) {
  if (isInRegion())
    giveUp("it has no model in a region");
  SmallVector<Term> seen = {trace->value.term};
  Time start = nullptr;
  bool hasObservers = false;
  for (const Event::Operand &operand : event.operands) {
    if (operand.isWait)
      start = timeline.join(start, importFence(operand.sym.time));
    else
      addObservation(operand.sym, operand.type, seen);
    // It may write, or hand on, what it is given.
    if (const Cell *cell = operand.sym.ref.cell.get();
        cell && event.keepsOperands)
      seen.append(
          {cell->get(kIsBorrowed), cell->get(kIsConstant), cell->get(kHolder)});
    hasObservers |= !event.isAsynchronous && operand.type.isMoment();
  }
  seen.push_back(describeOverlaps(event));
  if (event.seesGlobals)
    observeGlobals(seen);
  noteFencesPassedOn(event);
  Term call = terms.make(Kind::Call, kBytes, seen, event.name);
  state.assign(trace, call);

  Handover handover{site.op, call, getReach(),
                    timeline.join(start, blocked->value.time),
                    timeline.join(start, getHost())};
  auto accessOperands = [&] {
    for (auto [position, operand] : llvm::enumerate(event.operands)) {
      const Ref &ref = operand.sym.ref;
      if (hasObservers && !operand.isWritten)
        addToHandover(handover, "operand " + Twine(position), operand.sym,
                      operand.type);
      else if (ref.cell)
        read({ref, ref.getRange()}, call);
    }
    unsigned count = 0;
    for (const Event::Operand &operand : event.operands)
      if (const Ref &ref = operand.sym.ref; operand.isWritten)
        write({ref, ref.getRange()},
              terms.apply("output", kBytes, {call, terms.index(count++)}),
              call);
  };
  Time done = nullptr;
  if (event.isAsynchronous) {
    done = submit(start, accessOperands);
    if (done) {
      done->outsideKey = call;
      done->isCompletion = true;
      timeline.outsideMoments.push_back(done);
    }
  } else {
    site.isOnHost = site.isEvent = true;
    accessOperands();
  }

  // A callee that is given a fence may go on reading until that is reached.
  for (const Event::Operand &moment : event.operands) {
    auto *entry = moment.sym.time ? fences.find(moment.sym.time) : fences.end();
    if (!hasObservers || entry == fences.end() ||
        decide(entry->second.isSignalled->value.term)->isTrue())
      continue;
    for (const Event::Operand &operand : event.operands)
      if (const Ref &ref = operand.sym.ref; ref.cell)
        hazards.access({moment.sym.time, /*isHost=*/false, site.op},
                       ref.cell.get(), ref.getRange(), /*writes=*/false,
                       [](Term, const Access &) {});
  }

  if (event.seesGlobals) {
    handOverGlobals(handover);
    handover.hiddenWrites = timeline.join(
        borrowedWritten->value.time, shared[kParameters]->getTime(kWritten));
  }
  finishHandover(std::move(handover));
  sampleLoopCall(done, getOrigin());

  if (event.seesGlobals)
    reassignGlobals(call);
  if (event.seesGlobals && !event.isAsynchronous)
    state.assign(passed, terms.both(passed->value.term,
                                    terms.apply("returns", 1, call)));
  for (auto [position, operand] : llvm::enumerate(event.operands)) {
    Cell *cell = operand.sym.ref.cell.get();
    if (!cell)
      continue;
    Term address =
        terms.apply("kept", kIndexWidth, {call, terms.index(position)});
    if (event.keepsOperands && !operand.isWritten)
      protectIfValue(operand.sym.ref);
    if (event.keepsOperands)
      letKeep(operand.sym.ref, address);
    // It may go on using the storage until a moment that it takes or gives.
    else if (!event.isAsynchronous && !cell->lentKey &&
             (event.givesMoments || (hasObservers && operand.isWritten)))
      markForeign(cell, address);
  }
  return {call, done};
}

Sym Machine::receive(ValueType type, Term call, unsigned index, Time done) {
  Sym sym = invent(type, {call, terms.index(index)},
                   "result " + Twine(index) + " of a call", getOrigin(index),
                   /*isGlobal=*/false, /*isLent=*/false);
  if (Cell *cell = sym.ref.cell.get())
    cell->slots[kWritten].value = cell->slots[kAccessed].value = done;
  return sym;
}

} // namespace weir::prover
