#include "Symbolic/Machine.h"

namespace weir::prover {

Machine::Machine(Terms &terms, Summary &summary, const Interface &interface,
                 LoopGuesses &loopGuesses, MachineOptions options)
    : terms(terms), summary(summary), timeline(summary.timeline),
      options(options), interface(interface), loopGuesses(loopGuesses),
      state(terms), memory(terms, timeline, state),
      hazards(terms, timeline, state, memory) {
  summary.hasSignalled = terms.truth(false);
  unsigned count = 0;

  auto nextOrigin = [&] { return deriveOrigin(/*origin=*/2, count++); };
  host = state.createSlot(nextOrigin(), Sym());
  blocked = state.createSlot(nextOrigin(), Sym());
  trace = state.createSlot(nextOrigin(), terms.apply("start", kBytes));
  passed = state.createSlot(nextOrigin(), terms.truth(true));
  borrowedChanges = state.createSlot(nextOrigin(), terms.index(0));
  borrowedWritten = state.createSlot(nextOrigin(), Sym());
  for (auto [cell, name] :
       llvm::zip_equal(shared, std::array{"channels", "parameters", "calls"}))
    cell =
        memory.create(nextOrigin(), terms.index(1), terms.apply(name, kBytes))
            .cell;
  for (Origin call : loopGuesses.loopCalls)
    loopCalls[call] = state.createSlot(nextOrigin(), Sym());
  summary.loopCallEnds.resize(loopCalls.size());
  if (options.intervals)
    terms.isKnownSize = [this, &terms](Term size) {
      Term limit = terms.index(kLayoutLimit);
      bool isSize = size->width == kIndexWidth &&
                    simplify(terms.less(size, limit))->isTrue();
      hasUsedKnownSize |= isSize;
      return isSize;
    };
}

Machine::~Machine() {
  for (Term size : llvm::make_first_range(alignedSizes))
    size->isSize = false;
  terms.isKnownSize = nullptr;
  if (!alignedSizes.empty() || hasUsedKnownSize)
    terms.forgetReads();
}

void Machine::leaveScope() {
  checkFencesOfScope();
  if (std::exchange(hasUsedKnownSize, false))
    terms.forgetReads();
  for (;
       !alignedSizes.empty() && alignedSizes.back().second == state.getScope();
       alignedSizes.pop_back()) {
    alignedSizes.back().first->isSize = false;
    terms.forgetReads();
  }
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

Intervals *Machine::getIntervalsHere() const {
  if (options.intervals)
    options.intervals->setReach(getReach());
  return options.intervals;
}

Term Machine::simplify(Term term) {
  Intervals *intervals = term->isConstant() ? nullptr : getIntervalsHere();
  return intervals ? intervals->simplify(term) : term;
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
  if (options.teachesIntervals && getInfo(claim).role == ClaimInfo::Requirement)
    getIntervalsHere()->learn(holds);
  addObligation({claim, reach, holds, {other, site.op}});
}

void Machine::takeAsGiven(Term holds) {
  addObligation({.claim = Claim::InRange,
                 .reach = terms.truth(true),
                 .holds = holds,
                 .isGiven = true});
}

/// Whether `term` is a function of the scalar inputs alone.
static bool isOfScalarInputs(Term term, uint64_t sizeName, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 12;
  return term->width != kBytes && !term->isOpen && depth < kMaxDepth &&
         (term->kind != Kind::Apply || term->payload != sizeName) &&
         llvm::all_of(
             term->args,
             [&](Term arg) {
               return isOfScalarInputs(arg, sizeName, depth + 1);
             });
}

void Machine::requireSize(const Ref &ref, Term stated) {
  if (ref.size == stated)
    return;
  require(Claim::StatedSize, terms.equal(ref.size, stated));
  if (uint64_t name = terms.getName("size");
      ref.cell->lentKey && ref.size->kind == Kind::Apply &&
      ref.size->payload == name && getReach()->isTrue() &&
      isOfScalarInputs(stated, name))
    statedSizes.try_emplace(ref.size, stated);
}

bool Machine::wasSmallAt(Term size, unsigned scope) const {
  if (size->isConstant())
    return size->payload < kSizeLimit;
  auto entry = smallSizes.find(size);
  return entry != smallSizes.end() && entry->second < scope &&
         state.isOpen(entry->second);
}

/// A size that is laid out from aligned parts is small if they are.
uint64_t Machine::requireSmall(Term size) {
  if (!size->isConstant())
    if (unsigned &scope =
            smallSizes.try_emplace(size, state.getScope()).first->second;
        !state.isOpen(scope))
      scope = state.getScope();
  auto isAligned = [](std::pair<Term, uint64_t> multiple) {
    auto [part, factor] = multiple;
    uint64_t alignment = getAlignment(part);
    return alignment && alignment < kSizeLimit && factor <= kMaxSizeWeight;
  };
  Sum sum = Terms::getSum(size);
  if (sum.constant < kSizeLimit && llvm::all_of(sum.parts, isAligned)) {
    uint64_t weight = sum.constant != 0;

    for (auto [part, factor] : sum.parts) {
      if (!part->isSize)
        alignedSizes.emplace_back(part, state.getScope());
      part->isSize = true;
      uint64_t own = requireSmall(part->args[0]);
      part->sizeShift = llvm::Log2_64_Ceil(own);
      weight += factor * own;
    }
    if (weight > kMaxSizeWeight)
      giveUp("a size is too large a multiple of others");
    return std::clamp<uint64_t>(weight, 1, kMaxSizeWeight);
  }
  if (options.teachesIntervals)
    getIntervalsHere()->learnSize(size);
  // The same holds for a layout whose parts needed no aligning.
  if (Intervals *intervals = getIntervalsHere();
      intervals && terms.side == kAfter && !size->isConstant() &&
      terms.isKnownSize(size))
    return intervals->get(size).max / kSizeLimit + 1;
  require(Claim::InRange, terms.less(size, terms.index(kSizeLimit)));
  return 1;
}

} // namespace weir::prover
