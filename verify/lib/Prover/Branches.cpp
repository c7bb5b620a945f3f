#include "Dialect/HAL/HALOps.h"
#include "Prover/Executor.h"
#include "Support/SplitPoint.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

LogicalResult Executor::runBranch(Operation *op, Term condition, Arm onTrue,
                                  Arm onFalse, Syms &results) {
  condition = heap.decide(condition);
  if (condition->isConstant())
    return condition->isTrue() ? onTrue(results) : onFalse(results);

  std::array<Syms, 2> yielded;
  std::array<Heap::Changes, 2> changes;
  std::optional<unsigned> assertBefore = lastAssert, assertAfter = lastAssert;
  for (unsigned arm : {0, 1}) {
    lastAssert = assertBefore;
    heap.openScope(arm ? terms.negate(condition) : condition);
    if (failed(arm ? onFalse(yielded[arm]) : onTrue(yielded[arm])))
      return failure();
    changes[arm] = heap.closeScope();
    assertAfter = std::max(assertAfter, lastAssert);
  }
  lastAssert = assertAfter;
  timeline.mergeHost(condition, changes[0].host, changes[1].host);

  SetVector<Slot *> slots;
  for (const Heap::Changes &arm : changes)
    slots.insert_range(arm.slots.keys());
  // Contents first, since merging references copies them.
  for (bool wantsTerms : {true, false})
    for (Slot *slot : slots) {
      if ((slot->value.term != nullptr) != wantsTerms)
        continue;
      auto valueIn = [&](const Heap::Changes &arm) {
        const auto *entry = arm.slots.find(slot);
        return entry == arm.slots.end() ? slot->value : entry->second;
      };
      heap.assign(slot,
                  heap.merge(condition, valueIn(changes[0]),
                             valueIn(changes[1]), getOrigin(op, slot->origin)));
    }
  results.clear();
  for (auto [index, a, b] : llvm::enumerate(yielded[0], yielded[1]))
    results.push_back(heap.merge(condition, a, b, getOrigin(op, index)));
  for (const Heap::Changes &arm : changes)
    heap.kill(arm.born);
  return success();
}

void Executor::requireSplitPoint(scf::ForOp loop) {
  OpFoldResult marked = getSplitPoint(loop);
  if (!marked)
    return;
  Term point = isa<Value>(marked) ? getTerm(cast<Value>(marked))
                                  : getConstant(cast<Attribute>(marked),
                                                loop.getStep().getType());
  Term lower = getTerm(loop.getLowerBound()),
       upper = getTerm(loop.getUpperBound()), step = getTerm(loop.getStep());
  Kind less = loop.getUnsignedCmp() ? Kind::Ult : Kind::Slt;
  Term isInside = terms.both(terms.negate(terms.make(less, 1, {point, lower})),
                             terms.make(less, 1, {point, upper}));
  Term isOnStep = terms.equal(
      terms.binary(Kind::URem, terms.binary(Kind::Sub, point, lower), step),
      terms.constant(step->width, 0));
  require(loop, "the split point is no trip of the loop",
          {point, lower, upper, step}, terms.both(isInside, isOnStep));
}

LogicalResult Executor::runControlFlow(Operation *op) {
  if (where.time)
    return giveUp(op, "it has no model in this region");
  auto runArm = [&](Region &region) {
    return [this, &region](Syms &yielded) {
      return region.empty() ? success() : runBlock(region.front(), {}, yielded);
    };
  };
  Syms results;
  LogicalResult status = failure();
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    status = runBranch(op, getTerm(branch.getCondition()),
                       runArm(branch.getThenRegion()),
                       runArm(branch.getElseRegion()), results);
  } else if (isa<scf::ExecuteRegionOp, hal::DeviceMemoizeOp>(op)) {
    status = runArm(op->getRegion(0))(results);
  } else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
    auto runFrom = [&](auto &self, unsigned index,
                       Syms &yielded) -> LogicalResult {
      if (index == choice.getNumCases())
        return runArm(choice.getDefaultRegion())(yielded);
      llvm::SaveAndRestore outer(context, getOrigin(op, index));
      return runBranch(
          op,
          terms.equal(getTerm(choice.getArg()),
                      terms.index(choice.getCases()[index])),
          runArm(choice.getCaseRegions()[index]),
          [&](Syms &rest) { return self(self, index + 1, rest); }, yielded);
    };
    status = runFrom(runFrom, 0, results);
  } else if (auto loop = dyn_cast<scf::ForOp>(op);
             loop && hasExactBits(loop.getStep().getType())) {
    Term upper = getTerm(loop.getUpperBound()), step = getTerm(loop.getStep());
    Kind less = loop.getUnsignedCmp() ? Kind::Ult : Kind::Slt;
    require(op, "the step is not positive", step,
            terms.make(less, 1, {terms.constant(step->width, 0), step}));
    if (isBefore())
      requireSplitPoint(loop);
    auto test = [&](ArrayRef<Sym> head, Term &goesOn, Syms &passed) {
      goesOn = terms.make(less, 1, {head.front().term, upper});
      passed.assign(head.begin(), head.end());
      return success();
    };
    auto body = [&](ArrayRef<Sym> passed, Syms &next) {
      if (failed(runBlock(*loop.getBody(), passed, next)))
        return failure();
      // A step past the end of the type ends the loop, and does not wrap.
      Term index = passed.front().term, stepped = terms.add(index, step);
      next.insert(next.begin(),
                  step->is(1) ? stepped
                              : terms.ite(terms.make(less, 1, {stepped, index}),
                                          upper, stepped));
      return success();
    };
    Syms initial = get(loop.getInitArgs());
    initial.insert(initial.begin(), getTerm(loop.getLowerBound()));
    Term lower = initial.front().term,
         hasTrips = terms.make(less, 1, {lower, upper});
    // Canonicalization removes loops of no trip or one, so these do not pair.
    bool isShort =
        hasTrips->isFalse() ||
        (lower->isConstant() && upper->isConstant() && step->isConstant() &&
         terms.atMost(terms.binary(Kind::Sub, upper, lower), step)->isTrue());
    status = isShort ? unrollLoop({op, test, body}, initial, 0, results)
                     : runLoop({op, test, body, hasTrips}, initial, results);
    if (succeeded(status))
      results.erase(results.begin());
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    auto test = [&](ArrayRef<Sym> head, Term &goesOn, Syms &passed) {
      if (failed(runBlock(*loop.getBeforeBody(), head, passed)))
        return failure();
      goesOn = passed.front().term;
      passed.erase(passed.begin());
      return success();
    };
    auto body = [&](ArrayRef<Sym> passed, Syms &next) {
      return runBlock(*loop.getAfterBody(), passed, next);
    };
    status = runLoop({op, test, body}, get(loop.getInits()), results);
  } else {
    return giveUp(op, "it has no model");
  }
  if (succeeded(status))
    set(op->getResults(), results);
  return status;
}

} // namespace weir::prover
