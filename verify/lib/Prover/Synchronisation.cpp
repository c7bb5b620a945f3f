// Timepoints and fences, and what the outside world can see of them.

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Prover/Executor.h"
#include "Structure/Structure.h"

namespace weir::prover {

using namespace stream;

Time Executor::createFence(Origin origin, Operation *op) {
  Time time = timeline.create(op);
  time->isFence = true;
  Term no = terms.truth(false);
  fences[time] = {origin,   heap.createSlot(origin, no), no, no, heap.getPath(),
                  loopDepth};
  return time;
}

/// Lets the outside reach `time`, if the program does not signal it.
void Executor::handOut(Time time, const Twine &name) {
  for (Time part : timeline.getParts(time))
    if (part->isFence)
      fences[part].isHandedOut =
          terms.either(fences[part].isHandedOut, heap.getPath());
  if (time && time->links.empty() && time->outsideName.empty() &&
      !(time->outsideName = name.str()).empty())
    outsideMoments[time->outsideName] = time;
}

void Executor::addOutsideWrites() {
  for (auto [writes, mode] :
       {std::pair(&setting.outsideWrites, Pending::OutsideWrite),
        std::pair(&setting.possibleWrites, Pending::PossibleWrite)})
    for (const auto &[storage, moment] : *writes) {
      Cell *cell = outsideCells.lookup(storage);
      Time time = outsideMoments.lookup(moment);
      if (cell && time && cell->isAlive &&
          writtenOutside.insert({cell, time}).second)
        heap.access(cell, {}, mode,
                    {time->op ? time->op : callStack.front(),
                     terms.apply(moment, 1), time});
    }
}

void Executor::noteWait(Operation *op, Time time, ValueRange storage) {
  for (Time part : timeline.getParts(time)) {
    if (part->isFence)
      fences[part].isWaitedFor =
          terms.either(fences[part].isWaitedFor, heap.getPath());
    if (part->outsideName.empty() || !part->links.empty())
      continue;
    summary.outsideWaits.try_emplace(part->outsideName, op);
    if (!isBefore())
      continue;
    if (isa<hal::FenceAwaitOp, TimepointAwaitOp>(op) && storage.empty())
      for (StringRef name : outsideCells.keys())
        mustRetry |=
            setting.possibleWrites.emplace(name, part->outsideName).second;
    for (Value value : storage) {
      Cell *cell = getRef(value).cell;
      SmallVector<Cell *> same(cell->aliases.keys());
      same.push_back(cell);
      for (Cell *one : same)
        if (!one->outsideName.empty())
          mustRetry |=
              setting.outsideWrites.emplace(one->outsideName, part->outsideName)
                  .second;
    }
  }
}

Time Executor::submit(Operation *op, ArrayRef<Time> waits, ValueRange storage) {
  Time time = timeline.create(
      op, {{timeline.getHost(), nullptr, /*isHostOrder=*/true}});
  for (Time wait : waits) {
    noteWait(op, wait, storage);
    timeline.link(time, {wait});
  }
  return time;
}

/// Inside a region, it is the region that waits.
void Executor::blockHost(Operation *op, Time time, ValueRange storage) {
  noteWait(op, time, storage);
  if (where.time)
    timeline.link(where.time, {time});
  else
    timeline.wait(time, op);
}

/// The ops on a path of links from `later` to `earlier`, which `signal` closes.
static std::vector<FaultStep> traceCycle(Operation *signal, Time later,
                                         Time earlier) {
  DenseMap<Time, Time> cameFrom = {{later, nullptr}};
  std::vector<Time> queue = {later};
  for (size_t next = 0; next < queue.size(); ++next)
    for (const TimeNode::Link &link : queue[next]->links)
      if (cameFrom.try_emplace(link.earlier, queue[next]).second)
        queue.push_back(link.earlier);
  std::vector<FaultStep> steps;
  for (Time time = cameFrom.lookup(earlier); time; time = cameFrom[time])
    if (time->op && time->op != signal && !time->isFence)
      steps.push_back(makeStep(time->op, steps.empty() ? " waits for a fence"
                                                       : " comes after that"));
  steps.push_back(makeStep(
      signal, steps.empty() ? " waits for the fence that it signals"
                            : " comes after that, and signals the fence"));
  return steps;
}

LogicalResult Executor::signal(Operation *op, Time fence, Time when) {
  if (!fence)
    return success();
  if (!fence->isFence)
    return giveUp(op, "which fence it signals depends on the path");
  Fence &state = fences[fence];
  Term wasSignalled = heap.decide(state.isSignalled->value.term);
  if (!wasSignalled->isFalse() || state.loopDepth != loopDepth)
    mustRetry |= lessons.reusedFences.insert(state.origin).second;

  if (!state.isWaitedFor->isFalse() || when == fence) {
    Term isCycle = timeline.covers(when, fence, Timeline::Search::Exact);
    addDuty({"cycle",
             terms.truth(true),
             "signal",
             heap.getPath(),
             terms.either(wasSignalled, terms.negate(isCycle)),
             "a fence is waited for before it can be signalled",
             {op},
             /*isFaultOfInput=*/true,
             isCycle->isFalse() ? std::vector<FaultStep>()
                                : traceCycle(op, when, fence)});
  }
  timeline.link(fence,
                {when, heap.getPath() == state.path ? nullptr : heap.getPath(),
                 false,
                 /*isWeak=*/lessons.reusedFences.contains(state.origin)});
  heap.assign(state.isSignalled, terms.truth(true));
  if (llvm::any_of(givenMoments, [&](const Observer &given) {
        return given.time == fence;
      })) {
    if (loopDepth)
      signalledBeforeLoop.insert(fence);
    else
      heap.keepsFinishedWrites = true;
  }
  // Whoever got a fence of ours earlier is waiting for this.
  if (fence->op && !state.isHandedOut->isFalse())
    heap.assign(trace, terms.apply("late signal", kBytes, trace->value.term));
  return success();
}

void Executor::checkFences() {
  for (auto &[time, fence] : fences)
    if (time->op)
      addDuty({"cycle",
               terms.truth(true),
               "unsignalled",
               fence.isWaitedFor,
               terms.either(fence.isSignalled->value.term, fence.isHandedOut),
               "a fence is waited for and never signalled",
               {time->op},
               /*isFaultOfInput=*/true});
}

void Executor::checkLeaving(Operation *op, Term site, const Twine &name,
                            const Ref &ref, ArrayRef<Observer> observers,
                            Time start) {
  Operation *writer = nullptr;
  Term isReady = heap.isReadyAt(ref, start, /*includeOutside=*/true, &writer);
  if (isReady->isTrue())
    return;
  addDuty({"race",
           site,
           name.str(),
           heap.getPath(),
           isReady,
           (name + " leaves while it may still be written").str(),
           {writer, op}});
  for (const Observer &observer : observers) {
    isReady =
        heap.isReadyAt(ref, observer.time, /*includeOutside=*/true, &writer);
    addDuty(
        {"race",
         site,
         (name + " at " + observer.name).str(),
         heap.getPath(),
         isReady,
         (name + " may still be written when " + observer.name + " is reached")
             .str(),
         {writer, op}});
  }
}

/// The caller may have queued work behind its fence before we return. So for
/// what the fence guards, a later wait of the host makes up for nothing.
void Executor::checkGuarded(Operation *exit, const std::string &name,
                            const Ref &ref) {
  for (const Observer &given : givenMoments) {
    if (!given.time->isFence || given.time->links.empty())
      continue;
    Operation *writer = exit;
    Term holds = heap.isWrittenBefore(ref, given.time, &writer);
    if (isBefore())
      holds = terms.both(holds,
                         terms.negate(heap.isReadyAt(
                             ref, nullptr, /*includeOutside=*/true, &writer)));
    else if (signalledBeforeLoop.contains(given.time))
      holds = terms.truth(false);
    addDuty({"race",
             terms.truth(true),
             name + " before " + given.name,
             heap.getPath(),
             holds,
             name + " may be written after " + given.name + " is signalled",
             {writer, exit}});
  }
}

void Executor::checkWaits(Operation *op, Term site, const Observer &observer,
                          bool includeHost) {
  for (const Observer &given : givenMoments) {
    Term isAfter = isBefore() ? timeline.covers(observer.time, given.time,
                                                Timeline::Search::Declared)
                   : includeHost
                       ? timeline.coversWithHost(observer.time, given.time)
                       : timeline.covers(observer.time, given.time);
    addDuty({"race",
             site,
             observer.name + " after " + given.name,
             heap.getPath(),
             isAfter,
             observer.name + " no longer waits for " + given.name,
             {op}});
  }
}

LogicalResult Executor::runTimepointOp(Operation *op) {
  auto joinAll = [&](ValueRange moments) {
    SmallVector<TimeNode::Link> links;
    for (Value moment : moments)
      if (Time time = get(moment).time)
        links.push_back({time});
    return links.size() > 1 ? timeline.create(nullptr, links)
           : links.empty()  ? nullptr
                            : links.front().earlier;
  };
  auto areMoments = [](TypeRange types) {
    return llvm::all_of(types, isMoment);
  };

  if (isa<TimepointImmediateOp, TimepointJoinOp, TimepointImportOp,
          TimepointExportOp, hal::FenceJoinOp>(op)) {
    if (!areMoments(op->getOperandTypes()) || !areMoments(op->getResultTypes()))
      return giveUp(op, "only fences have a model");
    Time time = joinAll(op->getOperands());
    for (Value result : op->getResults())
      set(result, time);
    return success();
  }
  if (isa<hal::FenceCreateOp>(op)) {
    set(op->getResult(0), createFence(getOrigin(op), op));
    return success();
  }
  if (auto await = dyn_cast<TimepointAwaitOp>(op)) {
    blockHost(op, get(await.getAwaitTimepoint()).time,
              await.getResourceOperands());
    set(op->getResults(), get(await.getResourceOperands()));
    return success();
  }
  if (auto await = dyn_cast<hal::FenceAwaitOp>(op)) {
    if (!getTerm(await.getTimeoutMillis())->is(UINT32_MAX))
      return giveUp(op, "a wait that can time out has no model");
    blockHost(op, joinAll(await.getFences()));
    set(await.getStatus(), terms.constant(32, 0));
    return success();
  }
  if (auto barrier = dyn_cast<TimepointBarrierOp>(op)) {
    Ref ref = getRef(barrier.getResource());
    Time ready = heap.getReadyTime(ref, op);
    if (isBefore())
      heap.access(ref.cell, {ref.offset, ref.size}, Pending::Due,
                  {op, terms.truth(true), ready});
    ref.isGuarded = true;
    set(op->getResults(), {ref, ready});
    return success();
  }
  if (isa<TimepointChainExternalOp, hal::FenceSignalOp>(op)) {
    auto chain = dyn_cast<TimepointChainExternalOp>(op);
    ValueRange targets = chain ? chain.getExternalValues() : op->getOperands();
    if (!areMoments(targets.getTypes()))
      return giveUp(op, "only fences have a model");
    Time when =
        submit(op, chain ? get(chain.getAwaitTimepoint()).time : nullptr, {});
    return success(llvm::all_of(targets, [&](Value fence) {
      return succeeded(signal(op, get(fence).time, when));
    }));
  }
  if (isa<TestTimelineAwareOp, TestTimelineOp>(op))
    return runUnseen(op);
  return giveUp(op, "it has no model");
}

} // namespace weir::prover
