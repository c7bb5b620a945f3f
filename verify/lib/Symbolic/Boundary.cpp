// The entry, the return and globals: what the caller gives, and what it gets.

#include "Symbolic/Machine.h"

namespace weir::prover {

/// A value that the outside chooses, as a function of `key`.
Sym Machine::invent(ValueType type, ArrayRef<Term> key, const Twine &name,
                    Origin origin, bool isGlobal, bool isLent, bool isGuard) {
  Term identity = terms.apply("identity", kIndexWidth, key);
  if (type.isMoment()) {
    if (!loops.empty() && !isGuard)
      giveUp("a moment that the outside decides is made in a loop");
    Time time = timeline.createEvent(nullptr);

    time->outsideKey = identity;
    timeline.outsideMoments.push_back(time);
    if (type.form == ValueType::Fence) {
      Fence &fence = addFence(time, origin);
      fence.isHandedOut = terms.truth(true);
      fence.key = identity;
      fence.name = name.str();
    }
    return time;
  }
  if (!type.isStorage())
    return terms.apply("value", type.width, key);

  Term size = type.size && isLent ? terms.index(*type.size)
                                  : terms.apply("size", kIndexWidth, identity);
  Ref ref =
      memory.create(origin, interface.sizes.lookup_or(size, size),
                    terms.apply("content", kBytes, identity), type.lifetime);
  ref.shape = terms.apply("shape", kIndexWidth, identity);
  Cell *cell = ref.cell.get();
  auto set = [&](Field field, Term value) { cell->slots[field].value = value; };
  set(kIsConstant, terms.truth(type.isConstant && !interface.isInitializer));
  set(kIsBorrowed, terms.truth(isLent || type.form == ValueType::Buffer));
  set(kIsForeign, terms.truth(!isLent));
  if (!isLent)
    set(kAddress, identity);
  if (interface.countsOwners)
    set(kOwners, terms.apply("owners", kIndexWidth, identity));
  if ((isLent || isGlobal) && !type.isExclusive)
    memory.expose(cell, terms.truth(true), identity);
  if (isGlobal && memory.getPool(cell)) {
    set(kIsGlobal, terms.truth(true));
    memory.setContent(cell, cell->get(kContent));
  }
  if (isLent) {
    cell->lentKey = identity;
    cell->isArgument = !isGlobal;
    Lent &one = lent.emplace_back(name.str(), ref, cell->get(kContent));
    one.isExclusive = type.isExclusive;
    if (cell->isArgument) {
      one.isExported =
          state.createSlot(deriveOrigin(origin, 0), terms.truth(false));
      one.exported = state.createSlot(deriveOrigin(origin, 1), one.initial);
    }
  }
  return ref;
}

Syms Machine::enter() {
  for (const GlobalInfo &global : llvm::make_second_range(interface.globals))
    if (global.type.isStorage() && !global.type.isExclusive &&
        interface.hasLentStorage)
      memory.addPool(global.type.lifetime);
  auto addInput = [&](ValueType type, const std::string &name, StringRef flag,
                      Origin origin, bool isGlobal) {
    Sym sym = invent(type, terms.apply(name, kIndexWidth), name, origin,
                     isGlobal, /*isLent=*/true);
    if (type.hasExactBits)
      summary.inputs.emplace_back(flag, sym.term);
    return sym;
  };
  Syms arguments;
  for (auto [index, type] : llvm::enumerate(interface.arguments))
    arguments.push_back(addInput(type, "argument " + std::to_string(index),
                                 std::to_string(index), getOrigin(index),
                                 /*isGlobal=*/false));
  for (auto &[name, global] : interface.globals) {
    std::string text = nameGlobal(name);
    Origin origin = deriveOrigin(
        /*origin=*/3, reinterpret_cast<uintptr_t>(name.getAsOpaquePointer()));
    globals[name] = state.createSlot(
        origin, global.value
                    ? terms.constant(global.type.width, *global.value)
                    : addInput(global.type, text, text, deriveOrigin(origin, 0),
                               /*isGlobal=*/true));
    noteHeld(name);
  }
  return arguments;
}

void Machine::noteHeld(StringAttr name) {
  const GlobalInfo &global = interface.globals.find(name)->second;
  if (Cell *cell = globals[name]->value.ref.cell.get();
      cell && global.isMutable && !global.type.isConstant)
    memory.assignShared(cell, kHolder, nameHolder(name));
}

Sym Machine::showGlobal(StringAttr name) {
  const Sym &held = globals.at(name)->value;
  ArrayRef<StringAttr> parts = interface.globals.find(name)->second.view;
  auto get = [&](size_t part) { return globals.at(parts[part])->value.term; };
  return parts.empty() ? held
                       : view(locate(held.ref, get(0), {get(1), get(2)}));
}

Sym Machine::loadGlobal(StringAttr name, bool isImmutable) {
  if (isImmutable && interface.globals.find(name)->second.isMutable)
    giveUp("it calls a global immutable that is not");
  Sym sym = globals.at(name)->value;
  sym.ref.version = state.nextSerial();
  return sym;
}

void Machine::storeGlobal(StringAttr name, Sym value) {
  if (isInRegion())
    giveUp("it has no model in a region");
  notePassedOn(value);
  noteFenceUse(value.time);
  state.assign(globals.at(name), std::move(value));
}

void Machine::addObservation(const Sym &sym, ValueType type,
                             SmallVectorImpl<Term> &into) {
  if (sym.term) {
    into.push_back(sym.term);
  } else if (const Ref &ref = sym.ref; ref.cell) {
    into.push_back(observe({ref, ref.getRange()}));
    if (type.form == ValueType::Buffer)
      into.push_back(ref.shape);
    if (interface.countsOwners)
      into.push_back(ref.cell->get(kOwners));
  } else if (type.form == ValueType::Fence) {
    // Which of the outside's it is, or else whether we will see to it.
    auto *entry = sym.time ? fences.find(sym.time) : fences.end();
    if (sym.time && sym.time->form >= TimeNode::Select &&
        llvm::any_of(fences.keys(), [&](Time fence) {
          return timeline.mayReach(sym.time, fence) && !fence->signal;
        }))
      giveUp("which fence it hands over depends on the path");
    if (entry != fences.end() && entry->second.key &&
        !decide(entry->second.isHandedOut)->isTrue())
      giveUp("it hands over a fence that the outside has on some paths only");
    into.push_back(
        entry == fences.end() ? terms.index(1)
        : entry->second.key
            ? entry->second.key
            : terms.resize(decide(entry->second.isSignalled->value.term),
                           kIndexWidth));
  }
}

void Machine::addToHandover(Handover &handover, const Twine &name,
                            const Sym &sym, ValueType type, bool isLent) {
  if (type.isMoment()) {
    Term key = terms.apply(name.str(), kIndexWidth);
    auto *entry = sym.time ? fences.find(sym.time) : fences.end();
    // A fence that we have not signalled tells nothing of our work.
    handover.observers.push_back(
        {key, name.str(),
         entry != fences.end() && type.form == ValueType::Fence
             ? entry->second.signalledAt->value.time
             : sym.time});
    handOut(sym.time, handover.site, key, name);
  }
  const Ref &ref = sym.ref;
  Cell *cell = ref.cell.get();
  if (!cell)
    return;
  Time written = memory.getWritten(ref);
  if (!isLent) {
    Place place{ref, ref.getRange()};
    requireLive(ref);
    touchSlices(cell);
    noteOutsideAccess(place, /*writes=*/false, observe(place),
                      /*isHandover=*/true);
  }
  Time overlapping = nullptr;
  if (Pool *pool = memory.getPool(cell); pool && !isLent)
    for (auto [log, flag] : {std::pair(pool->viaGlobals.get(), kIsExposed),
                             std::pair(pool->viaOthers.get(), kIsGlobal)})
      overlapping = timeline.join(
          overlapping,
          timeline.select(cell->get(flag), log->getTime(kWritten), nullptr));
  handover.items.push_back({name.str(), written, cell->getTime(kPromised),
                            ref.after, ref.due, isLent, overlapping});
  Handover::Item &item = handover.items.back();
  if (!isLent && item.promised == cell->copyPromise)
    item.sourceBarrier = cell->sourceBarrier;
  item.lentKey = isLent ? cell->lentKey : nullptr;
  item.isFreed = isLent ? cell->get(kIsFreed) : nullptr;
  item.birth = isLent ? 0 : cell->birth;
  item.range = ref.getRange();
  item.isUnawaited = ref.isUnawaited;
  item.isArgument = isLent && cell->isArgument;
  if (item.isArgument || (!type.isConstant && item.name.front() == '@')) {
    item.accessed = cell->getTime(kAccessed);
    item.promisedReads = cell->getTime(kPromisedReads);
  }
}

void Machine::finishHandover(Handover handover) {
  Time end = handover.actual;
  for (const Handover::Observer &observer : handover.observers)
    end = timeline.join(end, observer.time);
  // One search then serves all items.
  bool isObserved = end != handover.actual;
  if (isObserved)
    end = timeline.advanceHost(getHost(), end, site.op);
  for (Handover::Item &item : handover.items) {
    if (isObserved && item.birth)
      item.pieces = memory.history.find(item.birth, item.range);
    addObligation({Claim::ReadyAtEnd,
                   item.isFreed
                       ? terms.both(handover.reach, terms.negate(item.isFreed))
                       : handover.reach,
                   terms.both(timeline.covers(end, item.written),
                              timeline.covers(end, item.overlapping)),
                   {item.written ? item.written->op : nullptr, site.op},
                   terms.apply(item.name, 1, handover.site),
                   item.name});
  }
  for (Shared which : {kChannels, kParameters, kCalls})
    handover.hidden.emplace_back(nameShared(which),
                                 shared[which]->getTime(kWritten));
  handover.hidden.emplace_back(nameForeign(), borrowedWritten->value.time);
  handover.loopCalls = getLoopCalls();
  handover.effects = timeline.join(shared[kChannels]->getTime(kWritten),
                                   shared[kCalls]->getTime(kWritten));
  handover.accessCount = summary.outsideAccesses.size();
  summary.handovers.push_back(std::move(handover));
}

static Term isLentByCallee(Terms &terms, const Cell *cell) {
  return terms.both(terms.both(cell->get(kIsForeign), cell->get(kIsBorrowed)),
                    terms.negate(cell->get(kIsGlobal)));
}

Term Machine::findCalleeBuffer(const Ref &ref) {
  return terms.ite(isLentByCallee(terms, ref.cell.get()),
                   terms.add(ref.cell->get(kAddress), ref.offset),
                   terms.index(0));
}

/// A later call may write to a mutable global, so its storage must be the
/// module's to write.
Term Machine::isNotOwn(const Cell *cell) {
  return terms.either(cell->get(kIsConstant), isLentByCallee(terms, cell));
}

Sharing Machine::findSharing(ArrayRef<Sym> results) {
  Sharing sharing;
  struct Holder {
    std::string name;
    Ref ref;
    bool isGlobal, isWritable;
  };
  DenseMap<Cell *, SmallVector<Holder, 1>> holders;
  auto add = [&](const Twine &name, const Ref &ref, bool isGlobal,
                 bool isWritable) {
    if (!ref.cell)
      return;
    Holder next{name.str(), ref, isGlobal, isWritable};
    memory.forEachAlias(ref.cell.get(), [&](Cell *one, Alias) {
      for (const Holder &other : holders[one]) {
        // The globals come first.
        if (!other.isGlobal || (!isWritable && !other.isWritable))
          continue;
        Alias alias = memory.relate(ref, other.ref);
        Term shares = terms.both(
            alias.condition, terms.overlap({alias.distance, ref.size},
                                           {terms.index(0), other.ref.size}));
        if (!shares->isFalse())
          sharing[{other.name, next.name}] = {shares, alias.distance};
      }
    });
    holders[ref.cell.get()].push_back(std::move(next));
  };
  for (auto &[name, global] : interface.globals)
    if (global.type.isStorage() && !global.type.isExclusive)
      add(nameGlobal(name), showGlobal(name).ref, /*isGlobal=*/true,
          global.isMutable);
  if (holders.empty())
    return sharing;
  for (auto [index, sym] : llvm::enumerate(results))
    add("result " + Twine(index), sym.ref, /*isGlobal=*/false,
        !interface.results[index].isConstant);
  // What a global held at the entry, one that is not named here may hold too.
  for (const Lent &one : lent)
    if (interface.hasLentStorage)
      add(one.describe(), one.ref, /*isGlobal=*/false,
          /*isWritable=*/one.ref.cell->isArgument);
  return sharing;
}

void Machine::leave(ArrayRef<Sym> results) {
  // Intervals learn nothing from this, since a caller in the module takes
  // poison.
  for (const Sym &result : results)
    if (result.poison)
      addObligation({Claim::NoPoison,
                     getReach(),
                     terms.negate(result.poison),
                     {nullptr, site.op}});
  summary.exit = site.op;
  summary.passed = passed->value.term;
  Handover handover{site.op, terms.apply("return", kBytes), getReach(),
                    blocked->value.time, getHost()};
  for (auto &[time, fence] : fences)
    if (fence.key)
      handover.observers.push_back({fence.key, fence.name,
                                    fence.signalledAt->value.time,
                                    /*isEarly=*/true});

  auto handOver = [&](const std::string &name, const Sym &sym, ValueType type,
                      Term self = nullptr) {
    if (const Cell *cell = sym.ref.cell.get())
      summary.observables.push_back({.claim = Claim::NoNewSharing,
                                     .name = name + " and what a global held",
                                     .value = cell->get(kHolder),
                                     .self = self});
    SmallVector<Term> parts;
    addObservation(sym, type, parts);
    for (Term part : parts)
      summary.observables.push_back({Claim::SameValue, name, part});
    addToHandover(handover, name, sym, type);
  };
  for (auto [index, sym, type] : llvm::enumerate(results, interface.results)) {
    handOver("result " + std::to_string(index), sym, type);
    if (type.form == ValueType::Resource)
      notePassedOn(sym);
    if (sym.ref.cell && options.needlessWrites)
      summary.reads.emplace_back(observe({sym.ref, sym.ref.getRange()}),
                                 getReach());
  }
  for (auto &[name, global] : interface.globals)
    if (!global.isAdded && !global.describesView) {
      Sym sym = showGlobal(name);
      handOver(nameGlobal(name), sym, global.type, nameHolder(name));

      if (const Cell *cell = sym.ref.cell.get();
          cell && global.isMutable && !global.type.isConstant)
        llvm::append_values(
            summary.observables,
            Observable{Claim::NoNewOwnership, nameGlobal(name), isNotOwn(cell)},
            Observable{Claim::SameValue,
                       "which buffer of a callee " + nameGlobal(name) + " is",
                       findCalleeBuffer(sym.ref)});
    }

  for (const Lent &one : lent) {
    if (one.isExclusive)
      continue;
    std::string name = one.describe();
    Cell *cell = one.ref.cell.get();
    summary.observables.push_back(
        {.claim = Claim::NoNewOwnership,
         .name = name,
         .value = terms.negate(cell->get(kIsBorrowed)),
         .outlastsFailure = true});
    if (interface.countsOwners)
      summary.observables.push_back({.claim = Claim::SameValue,
                                     .name = "the owners of " + name,
                                     .value = cell->get(kOwners),
                                     .outlastsFailure = true});
    // After a signal they count even where an assert fails, which `peek` rules
    // out.
    Term bytes = summary.hasSignalled->isFalse()
                     ? peek({one.ref, one.ref.getRange()})
                     : memory.read(cell, one.ref.getRange());
    if (one.exported)
      bytes = terms.ite(one.isExported->value.term, one.exported->value.term,
                        bytes);
    summary.observables.push_back(
        {Claim::SameValue, "the final contents of " + name,
         terms.window(bytes, one.ref.size), one.initial,
         interface.hasLentStorage ? cell->get(kIsBorrowed)
                                  : terms.truth(false)});
    addToHandover(handover, name, one.ref, {ValueType::Resource},
                  /*isLent=*/true);
  }
  handover.items.push_back({"a parameter",
                            shared[kParameters]->getTime(kWritten), nullptr,
                            nullptr, nullptr, /*isLent=*/true});
  handover.items.push_back({"a callee's buffer", borrowedWritten->value.time,
                            nullptr, nullptr, nullptr, /*isLent=*/true});
  llvm::append_values(
      summary.observables,
      Observable{Claim::SameEvents, "the host's effects", trace->value.term},
      Observable{Claim::SameEvents, "the collectives", peekShared(kChannels)},
      Observable{Claim::SameEvents, "the calls without outputs",
                 peekShared(kCalls)},
      Observable{Claim::SameValue, "the contents of parameters",
                 peekShared(kParameters)},
      Observable{Claim::SameValue, "the buffers that callees lent",
                 borrowedChanges->value.term});
  finishHandover(std::move(handover));
  summary.sharing = findSharing(results);
  checkFencesOfScope();
  checkFencesPassedOn();
  if (timeline.wasCutShort)
    summary.approximations.insert("a search for an order was cut short");
}

} // namespace weir::prover
