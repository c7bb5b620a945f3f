// Regions, waits and fences.

#include "Symbolic/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

Time Machine::submit(Time start, function_ref<void()> body) {
  if (isInRegion()) {
    giveUp("it has no model in a region");
    return nullptr;
  }
  Time time = timeline.createEvent(
      site.op, timeline.join(start, blocked->value.time), getHost());
  llvm::SaveAndRestore outer(actor, Actor{time, /*isHost=*/false});
  body();
  return time;
}

void Machine::runWave(size_t count, function_ref<void(size_t)> runMember) {
  actor.waves.emplace_back(state.nextSerial(), 0);
  for (size_t member = 0; member < count && !hasStopped(); ++member) {
    actor.waves.back().second = state.nextSerial();
    runMember(member);
  }
  actor.waves.pop_back();
}

void Machine::wait(Time time, bool blocks) {
  if (isInRegion()) {
    if (!timeline.covers(actor.time, time)->isTrue())
      giveUp("it waits in a region for what the region does not await");
    return;
  }
  state.assign(host, timeline.advanceHost(getHost(), time, site.op));
  if (blocks)
    state.assign(blocked, timeline.join(blocked->value.time, time));
  if (!state.getPath()->isTrue())
    return;
  if (blocks)
    firmHost = timeline.join(firmHost, time);
  else
    plainAwait = site.op;
}

Time Machine::getReadyTime(const Ref &ref) {
  Cell *cell = ref.cell.get();
  notePassedOn(ref);
  if ((summary.staleRead || summary.hasStaleWrite) && cell->getTime(kPromised))
    summary.staleBarriers.emplace_back(site.op, observe({ref, ref.getRange()}));
  Time ready = timeline.join(ref.after, ref.due);
  for (Field field : {kWritten, kPromised})
    ready = timeline.join(ready, cell->getTime(field));
  return timeline.createEvent(site.op, ready, getHost());
}

Machine::Fence &Machine::addFence(Time time, Origin origin) {
  Term no = terms.truth(false);
  return fences[time] = {state.createSlot(deriveOrigin(origin, 0), no),
                         state.createSlot(deriveOrigin(origin, 1), Sym()),
                         no,
                         no,
                         state.getScope(),
                         static_cast<unsigned>(loops.size())};
}

/// Stands for the fences of the outside that `time` is, or is a join of.
Term Machine::nameFences(Time time, unsigned depth) {
  constexpr unsigned kMaxDepth = 12;
  if (!time || time->form == TimeNode::Event)
    return time && time->outsideKey
               ? terms.apply("failure", kIndexWidth, time->outsideKey)
               : terms.index(0);
  if (time->isPortal() || depth == kMaxDepth) {
    Term all = terms.index(0);
    for (Time moment : timeline.outsideMoments)
      if (!moment->isCompletion)
        all = terms.binary(Kind::Or, all,
                           terms.ite(timeline.covers(time, moment),
                                     nameFences(moment, 0), terms.index(0)));
    return all;
  }
  Term first = nameFences(time->first, depth + 1),
       second = nameFences(time->second, depth + 1);
  return time->form == TimeNode::Join
             ? terms.binary(Kind::Or, first, second)
             : terms.ite(time->condition, first, second);
}

Term Machine::getWaitStatus(ArrayRef<Sym> awaited) {
  Term all = terms.index(0);
  for (const Sym &fence : awaited)
    all = terms.binary(Kind::Or, all, nameFences(fence.time, 0));
  return terms.apply("status", 32, {trace->value.term, all});
}

Time Machine::createFence() {
  Time time = timeline.createEvent(site.op);
  addFence(time, getOrigin());
  ownFences.push_back(time);
  return time;
}

void Machine::noteFenceUse(Time time) {
  auto *entry = time ? fences.find(time) : fences.end();
  if (entry == fences.end())
    return;
  Fence &fence = entry->second;
  if (loops.size() > fence.loopDepth &&
      decide(fence.isSignalled->value.term)->isOpen)
    giveUp("it waits for a fence that a later trip may signal");
  fence.isWaitedFor = terms.either(
      fence.isWaitedFor,
      loops.size() == fence.loopDepth ? getReach() : terms.truth(true));
}

Time Machine::importFence(Time time) {
  noteFenceUse(time);
  auto *entry = time ? fences.find(time) : fences.end();
  if (entry == fences.end())
    return time;
  const Fence &fence = entry->second;
  return timeline.select(decide(fence.isSignalled->value.term),
                         fence.signalledAt->value.time, time);
}

/// The outside may now signal a fence of ours, or wait for it.
void Machine::handOut(Time time, Term handover, Term key, const Twine &name) {
  auto *entry = time ? fences.find(time) : fences.end();
  if (entry != fences.end() && entry->second.handedAt == handover)
    return giveUp("it hands out one new fence twice at once");

  if (entry == fences.end() || entry->second.key ||
      decide(entry->second.isSignalled->value.term)->isTrue())
    return;
  Fence &fence = entry->second;
  if (!loops.empty())
    return giveUp("a moment that the outside decides is made in a loop");
  fence.isHandedOut = state.getPath();
  fence.handedAt = handover;
  fence.key = time->outsideKey =
      terms.apply("fence", kIndexWidth, {handover, key});
  fence.name = name.str();

  if (!fence.isWaitedFor->isFalse())
    require(Claim::NoWaitCycle,
            terms.negate(timeline.mayCover(getHost(), time)));
  timeline.outsideMoments.push_back(time);
}

void Machine::signal(Time time, Time after, bool isByHost) {
  if (!time)
    return;
  auto *entry = fences.find(time);
  if (entry == fences.end() || isInRegion())
    return giveUp("it is not known which fence it signals");
  Fence &fence = entry->second;
  Time when = submit(after, [] {});
  require(Claim::SignalledOnce, terms.negate(fence.isSignalled->value.term));
  if (!fence.isWaitedFor->isFalse() || time->isLinked)
    require(Claim::NoWaitCycle, terms.negate(timeline.mayCover(when, time)));
  timeline.signal(
      time, timeline.select(loops.empty() ? state.getPath() : terms.truth(true),
                            when, nullptr));
  state.assign(fence.isSignalled, terms.truth(true));
  state.assign(fence.signalledAt, when);
  if (!fence.key)
    return;

  summary.hasSignalled = terms.either(
      summary.hasSignalled, loops.empty() ? getReach() : terms.truth(true));
  // Whoever the host wakes may look at the storage that it lent.
  SmallVector<Term> seen = {trace->value.term, fence.key};
  for (const Lent &one : lent)
    if (isByHost && interface.hasLentStorage && one.ref.cell->isArgument)
      seen.push_back(observe({one.ref, one.ref.getRange()}));
  state.assign(trace,
               terms.make(Kind::Call, kBytes, seen, terms.getName("signal")));
}

void Machine::checkFencesOfScope() {
  for (;
       !ownFences.empty() && fences[ownFences.back()].scope == state.getScope();
       ownFences.pop_back()) {
    const Fence &fence = fences[ownFences.back()];
    addObligation(
        {Claim::Signalled,
         terms.both(fence.isWaitedFor, state.getPath()),
         terms.either(fence.isSignalled->value.term, fence.isHandedOut),
         {ownFences.back()->op}});
  }
}

} // namespace weir::prover
