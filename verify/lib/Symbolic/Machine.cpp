#include "Symbolic/Machine.h"

namespace weir::prover {

Machine::Machine(Terms &terms, Summary &summary, const Interface &interface,
                 Lessons &lessons, MachineOptions options)
    : terms(terms), summary(summary), timeline(summary.timeline),
      options(options), interface(interface), lessons(lessons), state(terms),
      memory(terms, timeline, state), hazards(terms, timeline, state, memory) {
  unsigned count = 0;
  auto nextOrigin = [&] { return deriveOrigin(/*origin=*/2, count++); };
  host = state.createSlot(nextOrigin(), Sym());
  blocked = state.createSlot(nextOrigin(), Sym());
  trace = state.createSlot(nextOrigin(), terms.apply("start", kBytes));
  passed = state.createSlot(nextOrigin(), terms.truth(true));
  borrowedChanges = state.createSlot(nextOrigin(), terms.index(0));
  borrowedWritten = state.createSlot(nextOrigin(), Sym());
  for (auto [cell, name] :
       llvm::zip_equal(shared, std::array{"channels", "parameters"}))
    cell =
        memory.create(nextOrigin(), terms.index(1), terms.apply(name, kBytes))
            .cell;
}

void Machine::giveUp(StringRef why) {
  if (obstacleOp)
    return;
  obstacle = why;
  obstacleOp = site.op;
}

Term Machine::getReach() const {
  return terms.both(state.getPath(), passed->value.term);
}

void Machine::addObligation(Obligation obligation) {
  if (!obligation.holds->isTrue() &&
      !terms.implies(obligation.reach, obligation.holds)->isTrue())
    summary.obligations.push_back(std::move(obligation));
}

void Machine::require(Claim claim, Term holds, Operation *other) {
  if (holds->isTrue())
    return;
  Term reach = getReach();
  if (!holds->isFalse() && getInfo(claim).role == ClaimInfo::Requirement &&
      !required.insert({reach, holds}).second)
    return;
  addObligation({claim, reach, holds, {other, site.op}});
}

void Machine::requireSize(const Ref &ref, Term stated, bool isInert) {
  if (ref.size == stated)
    return;
  Term reach = getReach(), holds = terms.equal(ref.size, stated);
  sizeStatements.push_back({ref.size, stated, reach->isTrue()});
  if (isInert)
    addObligation({.claim = Claim::StatedSize,
                   .reach = reach,
                   .holds = holds,
                   .ops = {site.op},
                   .isRestatement = true});
  else
    require(Claim::StatedSize, holds);
}

Term Machine::inspectSize(const Ref &ref) {
  sizeStatements.push_back({ref.size, nullptr, false});
  return ref.size;
}

} // namespace weir::prover
