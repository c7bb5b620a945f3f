// Runs a loop for induction: into any one trip, through it, and out.

#include "Symbolic/LoopRunner.h"

namespace weir::prover {

Syms LoopRunner::run(ArrayRef<Sym> initial) {
  findVariables(initial);
  if (machine.options.keepsLogs)
    saveLogs();
  Term reach = machine.getReach(), hadPassed = machine.passed->value.term;
  scope = timeline.openLoop(depth, state.getPath());
  scope->hasTrips = loop.hasTrips;
  // What is required in a trip holds only if the loop gets that far.
  Term isRunning = terms.carry(terms.truth(true), depth);
  state.openScope(isRunning);
  start = state.getScope();
  machine.loops.push_back({facts, start});
  enterTrip();
  enterLogs();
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

  // The same loop made of blocks does not say so on its paths.
  if (loop.hasTrips)
    machine.takeAsGiven(
        terms.implies(terms.both(isRunning, goesOn), loop.hasTrips));

  rememberExit(passed);
  rememberLogs();

  Term hasTrips = loop.hasTrips ? state.decide(loop.hasTrips) : nullptr;
  state.openScope(hasTrips ? terms.both(goesOn, hasTrips) : goesOn);
  scope->tripPath = state.getPath();
  Syms next = loop.body(passed);
  if (machine.hasStopped())
    return {};
  machine.site = site;
  (loop.hasTrips ? machine.summary.countedLoops : machine.summary.openLoops)
      .push_back({goesOn, reach, site.op, depth,
                  carriedSlots.contains(machine.passed)
                      ? machine.passed->value.term
                      : nullptr});
  closeTrip(next);
  closeLogs();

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
  leaveLogs();
  keepPassed(hadPassed);
  return results;
}

void LoopRunner::keepPassed(Term hadPassed) {
  if (carriedSlots.contains(machine.passed))
    state.assign(machine.passed,
                 terms.both(hadPassed, machine.passed->value.term));
}

Term LoopRunner::dropDecided(Term condition) {
  return condition->kind == Kind::And
             ? terms.both(state.decide(condition->args[0]),
                          state.decide(condition->args[1]))
             : condition;
}

Term LoopRunner::assemble(const Contents &one, ArrayRef<Term> parts) {
  Term content = one.ranges.empty() ? parts.front() : one.initial;
  for (auto [range, part] : llvm::zip(one.ranges, parts))
    content = range == Range{terms.index(0), one.cell->size}
                  ? part
                  : terms.patch(content, range, part);
  return content;
}

SmallVector<Term, 1> LoopRunner::takeApart(const Contents &one) {
  Term content = memory.getContent(one.cell.get());
  if (one.ranges.empty())
    return {content};
  return llvm::map_to_vector<1>(
      one.ranges, [&](Range range) { return getWindow(content, range); });
}

void LoopRunner::assign(Slot *slot, Sym value) {
  state.assign(slot, std::move(value));
  if (Cell *cell = slot->owner; cell && !slot->value.term)
    cell->log.scope = 0;
}

Syms Machine::runLoop(const Loop &loop, ArrayRef<Sym> initial) {
  summary.hasLoops = true;
  if (isInRegion())
    giveUp("it has no model in a region");
  if (options.unroll)
    return unroll(loop, Syms(initial), *options.unroll);
  return LoopRunner(*this, loop).run(initial);
}

} // namespace weir::prover
