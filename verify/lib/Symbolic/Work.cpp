// Reads and writes, and the three kinds of work that are made of them.

#include "Symbolic/Machine.h"

namespace weir::prover {

Term Machine::peek(const Place &place) {
  if (terms.oracle)
    terms.context = getReach();
  Term bytes = memory.read(place.view.cell.get(), place.range);
  terms.context = nullptr;
  return bytes;
}

/// The same in either order. A race with what is not known has no counterpart.
static Term getRaceSite(Terms &terms, Term a, Term b) {
  if (!a)
    return terms.makeUnique("unknown access");
  return terms.add(terms.apply("access", kIndexWidth, a),
                   terms.apply("access", kIndexWidth, b));
}

void Machine::checkOrder(Cell *cell, Range range, bool writes, Term fingerprint,
                         Claim claim) {
  actor.op = site.op;
  actor.fingerprint = fingerprint;
  actor.time = getNow();
  summary.touches.push_back({fingerprint, writes, cell->birth});
  hazards.access(
      actor, cell, range, writes, [&](Term holds, const Access &earlier) {
        if (holds->isTrue())
          return;
        bool isAllocation = !earlier.serial && earlier.time == cell->allocation;
        addObligation({isAllocation ? Claim::Allocated : claim,
                       getReach(),
                       holds,
                       {earlier.op, site.op},
                       isAllocation ? terms.apply("first use", kIndexWidth,
                                                  {fingerprint, cell->size})
                                    : getRaceSite(terms, earlier.fingerprint,
                                                  fingerprint),
                       /*subject=*/"",
                       /*isGiven=*/false,
                       {earlier.fingerprint, fingerprint}});
      });
  if (hazards.hasMergedRanges)
    summary.approximations.insert(
        "an access before a loop or a merge is taken to cover its whole storage");
}

void Machine::noteOutsideAccess(const Place &place, bool writes,
                                Term fingerprint, bool isHandover) {
  auto add = [&](Term storage, Range range, Term condition,
                 bool isBorrowedArgument) {
    if (condition->isFalse())
      return;
    Time declared = isInRegion() ? actor.time : blocked->value.time;
    summary.outsideAccesses.push_back(
        {site.op, storage, fingerprint, range,
         terms.both(state.getPath(), condition), passed->value.term,
         timeline.join(declared, place.view.after), getNow(), writes,
         site.isUnused, isHandover, isBorrowedArgument, /*done=*/nullptr,
         site.isOnHost, isInRegion(), getLoopCalls()});
  };
  Cell *cell = place.view.cell.get();
  memory.forEachAlias(cell, [&](Cell *one, Alias alias) {
    if (!one->lentKey)
      return;
    worksOnLentStorage |=
        !site.isEvent && !isHandover && !alias.condition->isFalse();
    add(one->lentKey,
        {terms.add(place.range.offset, alias.distance), place.range.length},
        alias.condition, one->isArgument && !one->get(kIsBorrowed)->isFalse());
  });
  if (!cell->get(kIsForeign)->isFalse())
    add(nameForeign(),
        {terms.add(cell->get(kAddress), place.range.offset),
         place.range.length},
        cell->get(kIsForeign), false);
}

bool Machine::isStale(const Place &place) {
  return llvm::any_of(place.view.cell->history, [&](const auto &write) {
    auto [when, written, path] = write;
    return when > place.view.version &&
           !terms.overlap(place.range, written)->isFalse() &&
           !terms.both(path, state.getPath())->isFalse();
  });
}

void Machine::noteStaleRead(const Place &place) {
  if (!summary.staleRead && isStale(place))
    summary.staleRead = site.op;
}

void Machine::notePassedOn(const Sym &sym) {
  if (sym.ref.cell)
    noteStaleRead({sym.ref, sym.ref.getRange()});
}

void Machine::noteLooseOrder(const Place &place, bool writes) {
  if (!plainAwait || summary.looseOrder[0] || !state.getPath()->isTrue())
    return;
  if (place.view.after &&
      timeline.covers(getHost(), place.view.after)->isTrue())
    firmHost = timeline.join(firmHost, place.view.after);
  Time earlier = place.view.cell->getTime(writes ? kAccessed : kWritten);
  if (!earlier || earlier->form != TimeNode::Event || earlier == actor.time)
    return;
  Time firm =
      isInRegion() ? timeline.join(actor.time->first, firmHost) : firmHost;
  if (timeline.covers(getHost(), earlier)->isTrue() &&
      timeline.covers(firm, earlier)->isFalse())
    summary.looseOrder = {site.op, plainAwait};
}

void Machine::access(const Place &place, bool writes, Term fingerprint) {
  Cell *cell = place.view.cell.get();
  requireLive(place.view);
  touchSlices(cell);
  noteLooseOrder(place, writes);
  checkOrder(cell, place.range, writes, fingerprint);
  noteOutsideAccess(place, writes, fingerprint, /*isHandover=*/false);
}

/// Stands for an access outside a region. The host has made its own at once,
/// but only a barrier says when unscheduled device work is done.
Time Machine::makePromise(Time after) {
  // Without a fence, nobody can ask.
  if (!interface.hasFences)
    return nullptr;
  Time promise = timeline.createEvent(site.op, after);
  if (site.isOnHost)
    state.assign(host, timeline.advanceHost(getHost(), promise, site.op));
  return promise;
}

void Machine::read(const Place &place, Term fingerprint) {
  noteStaleRead(place);
  access(place, /*writes=*/false, fingerprint);
  if (!isInRegion()) {
    Cell *cell = place.view.cell.get();
    inputs = timeline.join(inputs, cell->getTime(kPromised));
    Time promise = nullptr;
    memory.forEachAlias(cell, [&](Cell *one, Alias alias) {
      if (!one->lentKey)
        return;
      promise = promise ? promise : makePromise(nullptr);
      state.assign(
          one, kPromisedReads,
          timeline.join(one->getTime(kPromisedReads),
                        timeline.select(alias.condition, promise, nullptr)));
    });
    inputs = timeline.join(inputs, promise);
  }
  if (!site.isUnused && options.needlessWrites)
    summary.reads.emplace_back(observe(place), getReach());
}

Term Machine::readAtSubmission(const Ref &ref) {
  requireLive(ref);
  require(Claim::Ordered, timeline.covers(getHost(), memory.getWritten(ref)));
  return observe({ref, ref.getRange()});
}

/// A loop carries only those ranges of an outer cell that it writes through.
void Machine::noteLoopWrite(Cell *cell, Range view) {
  constexpr size_t kMaxRanges = 16;
  for (OpenScope &loop : loops) {
    if (cell->birth > loop.start)
      continue;
    LoopFacts::Frame &frame = loop.facts.frames[cell->origin];
    // The range is carried even on paths that make no such view.
    bool isFixed =
        !view.offset->isOpen && !view.length->isOpen && !memory.getPool(cell) &&
        (view.length == cell->size || wasSmallAt(view.length, loop.start));
    if (frame.isWhole || (isFixed && llvm::is_contained(frame.ranges, view)))
      continue;
    frame.isWhole = !isFixed || frame.ranges.size() == kMaxRanges ||
                    llvm::any_of(frame.ranges, [&](Range other) {
                      return !terms.overlap(view, other)->isFalse();
                    });
    frame.ranges.push_back(view);
    mustRetry = true;
  }
}

void Machine::write(const Place &place, Term bytes, Term fingerprint) {
  constexpr size_t kMaxHistory = 16;
  Cell *cell = place.view.cell.get();
  if (options.needlessWrites && cell->birth < opStart) {
    if (!options.needlessWrites->contains(site.op))
      summary.reads.emplace_back(terms.window(bytes, place.range.length),
                                 getReach());
    else if (options.dropsWrites)
      return;
  }
  require(Claim::NotConstant, terms.negate(cell->get(kIsConstant)));
  size_t firstAccess = summary.outsideAccesses.size();
  bool isFirst =
      cell->allocation && cell->getTime(kWritten) == cell->allocation;
  access(place, /*writes=*/true, fingerprint);
  // That it follows the allocation has just been required.
  if (isFirst && isInRegion())
    state.assign(cell, kWritten, actor.time);

  if (cell->birth < opStart) {
    summary.writes.push_back({site.op, fingerprint, site.isUnused});
    // Commands have no results, so no value of theirs is out of date.
    if (site.op->getNumResults() && !site.isCommand) {
      if (cell->history.size() == kMaxHistory)
        cell->history.erase(cell->history.begin());
      cell->history.emplace_back(state.nextSerial(), place.range,
                                 state.getPath());
    }
  }
  // A write that has no tie is in place whatever ties mean.
  if (interface.hasLentStorage || site.isCommand || !site.op->getNumResults())
    noteBorrowedChange(
        cell, [&] { return memory.nameWrite(cell, place.range, bytes); });
  Time promise = isInRegion() ? nullptr : makePromise(inputs);
  Time done = isInRegion() ? actor.time : promise;
  for (OutsideAccess &one :
       llvm::drop_begin(summary.outsideAccesses, firstAccess))
    one.done = done;

  memory.forEachAlias(cell, [&](Cell *one, Alias alias) {
    Term guard = terms.both(state.getPath(), alias.condition);
    if (interface.hasMoments && !guard->isFalse())
      memory.history.add(one, {fingerprint,
                               guard,
                               {terms.add(place.range.offset, alias.distance),
                                place.range.length},
                               done,
                               site.isOnHost});
    if (one->lentKey && one == cell && !site.isOnHost)
      recordWork(Work::LentWrite, one->lentKey, site.devices);
    noteLoopWrite(
        one, {terms.add(place.view.offset, alias.distance), place.view.size});
    if (promise)
      state.assign(
          one, kPromised,
          timeline.join(one->getTime(kPromised),
                        timeline.select(alias.condition, promise, nullptr)));
  });
  memory.write(cell, place.range, bytes);
}

void Machine::recordWork(Work::Form form, Term fingerprint, Devices devices) {
  if (form == Work::Kernel || form == Work::Effect || interface.hasDevices)
    summary.work.push_back({form, site.isUnused, site.op, fingerprint,
                            getReach(), std::move(devices)});
}

void Machine::fill(const Place &target, Term bytes) {
  Term fingerprint = terms.window(bytes, target.range.length);
  recordWork(Work::Fill, fingerprint, site.devices);
  write(target, bytes, fingerprint);
}

void Machine::copy(const Place &source, const Place &target,
                   bool mayBeInPlace) {
  Term bytes = peek(source),
       fingerprint = terms.window(bytes, source.range.length);
  recordWork(Work::Copy, fingerprint, site.devices);
  requireApart(target, source, mayBeInPlace);
  read(source, fingerprint);
  write(target, bytes, fingerprint);
  if (Cell *cell = target.view.cell.get();
      cell->birth > opStart && source.view.due &&
      source.view.due->form == TimeNode::Event) {
    cell->copyPromise = cell->getTime(kPromised);
    cell->sourceBarrier = source.view.due;
  }
}

void Machine::requireApart(const Place &written, const Place &other,
                           bool mayBeInPlace) {
  Cell *cell = written.view.cell.get();
  if (cell != other.view.cell.get() && cell->aliases.empty() &&
      !memory.getPool(cell))
    return;
  Ref a = view(written), b = view(other);
  Term holds = terms.negate(memory.overlap(a, b));
  if (Alias alias = memory.relate(a, b); mayBeInPlace)
    holds = terms.either(
        holds,
        terms.both(alias.condition,
                   terms.both(terms.equal(alias.distance, terms.index(0)),
                              terms.equal(a.size, b.size))));
  require(Claim::ApartFromItself, holds);
}

Term Machine::runKernel(uint64_t name, ArrayRef<Term> scalars,
                        ArrayRef<Binding> bindings) {
  SmallVector<Term> inputs(scalars);
  std::string modes;
  for (const Binding &binding : bindings) {
    inputs.push_back(binding.reads ? observe(binding.place)
                                   : terms.window(terms.unwritten(),
                                                  binding.place.range.length));
    modes += binding.writes ? 'w' : 'r';
    if (binding.reads)
      recordWork(Work::Operand, inputs.back(), site.devices);
  }
  Term call =
      terms.make(Kind::Call, kBytes, inputs,
                 terms.getName(modes, reinterpret_cast<void *>(name + 1)));
  recordWork(Work::Kernel, call, site.devices);
  // A command that writes nothing can only be there for what else it does.
  if (site.isCommand && !StringRef(modes).contains('w'))
    recordWork(Work::Effect, call, site.devices);
  for (const Binding &binding : bindings) {
    for (const Binding &other : bindings)
      if (binding.writes && &other != &binding)
        requireApart(binding.place, other.place);
    if (binding.reads)
      read(binding.place, call);
  }
  for (auto [position, binding] : llvm::enumerate(bindings))
    if (binding.writes)
      write(binding.place,
            terms.apply("output", kBytes, {call, terms.index(position)}), call);
  return call;
}

Term Machine::peekShared(Shared which) const {
  return shared[which]->get(kContent);
}

void Machine::accessShared(Shared which, Term fingerprint, bool writes) {
  // Within a wave, collectives are issued in the order of the text.
  decltype(actor.waves) waves;
  if (which == kChannels)
    std::swap(waves, actor.waves);
  Cell *cell = shared[which].get();
  checkOrder(cell, {}, writes, fingerprint);
  if (which == kChannels)
    std::swap(waves, actor.waves);
  // Others may wait for it, so it must not wait for anything new.
  if (which != kParameters &&
      (interface.hasFences || !timeline.outsideMoments.empty()))
    summary.handovers.push_back(
        {site.op, fingerprint, getReach(), nullptr, getNow()});
  summary.outsideAccesses.push_back(
      {site.op,
       nameShared(which),
       fingerprint,
       {terms.index(0), cell->size},
       state.getPath(),
       passed->value.term,
       isInRegion() ? actor.time : blocked->value.time,
       getNow(),
       writes,
       site.isUnused,
       /*isHandover=*/false,
       /*isBorrowedArgument=*/false,
       writes && isInRegion() ? actor.time : nullptr,
       /*isByHost=*/false,
       isInRegion(),
       getLoopCalls()});
  if (writes)
    state.assign(cell, kContent, fingerprint);
}

void Machine::orderWithCollectives() {
  state.assign(
      shared[kChannels].get(), kContent,
      terms.apply("then", kBytes, {peekShared(kChannels), trace->value.term}));
}

} // namespace weir::prover
