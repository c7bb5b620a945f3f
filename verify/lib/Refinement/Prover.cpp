#include "Refinement/Prover.h"
#include "Refinement/Judge.h"
#include "Refinement/Relation.h"

#include "Semantics/Interpreter.h"

namespace weir::prover {

namespace {
class Attempt {
public:
  Attempt(const Pairing &pairing, const VerifyOptions &options, Solver &solver,
          const Strategy &strategy)
      : pairing(pairing), options(options), solver(solver), strategy(strategy),
        interface(pairing.interface) {
    interface.hasLentStorage = options.beforeTies == Ties::Reference;
    // Start-up comes before anything that BEFORE's function requires.
    if (strategy.usesIntervals && pairing.addedInitializers.empty())
      intervals.emplace(terms);
  }

  Proof run();
  bool restsOnIntervals() const {
    return intervals && intervals->hasSimplified;
  }

private:
  std::unique_ptr<Summary> summarise(Side side, MachineOptions machineOptions);
  LogicalResult summariseAll();
  void consultFacts();
  void findMissingWrites(const Induction &classes);
  void addNotes();

  const Pairing &pairing;
  const VerifyOptions &options;
  Solver &solver;
  const Strategy &strategy;
  Interface interface;
  const std::function<bool()> isOutOfTime = [this] {
    return solver.isOutOfTime();
  };
  Terms terms;
  std::optional<Intervals> intervals;
  Proof proof;
  bool hasInferredSizes = false;
  /// `complete` is BEFORE with all of its writes, if `before` lacks some.
  std::unique_ptr<Summary> complete, before, after;
  /// Of all runs, since a later one may rest on the facts of an earlier one.
  SmallVector<Term> bounds;
  /// Those that no loop has a part in, for use before induction.
  std::optional<Facts> earlyFacts;
  DenseMap<Term, bool> consulted;
};
} // namespace

/// Runs one function until all that was guessed of its loops holds.
std::unique_ptr<Summary> Attempt::summarise(Side side,
                                            MachineOptions machineOptions) {
  constexpr unsigned kMaxAttempts = 64, kMaxLearningRuns = 4;
  terms.side = side;
  LoopGuesses loopGuesses;
  unsigned learningRuns = 0;
  machineOptions.intervals = intervals ? &*intervals : nullptr;
  machineOptions.keepsLogs = strategy.keepsLogs;
  machineOptions.teachesIntervals =
      intervals && side == kBefore && !machineOptions.dropsWrites;

  for (unsigned attempt = 0; attempt < kMaxAttempts; ++attempt) {
    size_t firstTerm = terms.getAll().size(),
           firstFact = intervals ? intervals->countFacts() : 0;
    if (side == kBefore)
      terms.forgetCalls(/*onlyRebuilt=*/false);
    auto summary = std::make_unique<Summary>(terms);
    summary->timeline.isOutOfTime = isOutOfTime;
    Machine machine(terms, *summary, interface, loopGuesses, machineOptions);
    Interpreter(machine, pairing.modules.prepared, isOutOfTime)
        .run(side == kBefore ? pairing.before : pairing.after,
             side == kBefore ? ArrayRef<FunctionOpInterface>()
                             : pairing.addedInitializers);
    proof.hasLoops |= summary->hasLoops;
    if (machine.hasStopped() && (!machine.mustRetry || isOutOfTime())) {
      proof.obstacle = describeAt(machine.obstacleOp) + ": " + machine.obstacle;
      return nullptr;
    }
    if (machine.mustRetry && intervals)
      intervals->forgetFacts(firstFact);
    // Storage from the caller has the size that BEFORE states on every path.
    if (!machine.mustRetry && !std::exchange(hasInferredSizes, true)) {
      interface.sizes = machine.statedSizes;
      machine.mustRetry = !interface.sizes.empty();
      if (machine.mustRetry)
        loopGuesses = {};
    }
    // AFTER is folded on all that BEFORE requires, so BEFORE must be too.
    if (machineOptions.teachesIntervals && intervals->haveAnswersChanged() &&
        !machine.mustRetry && ++learningRuns < kMaxLearningRuns) {
      machine.mustRetry = true;
      loopGuesses = {};
    }
    if (!machine.mustRetry) {
      llvm::append_range(bounds, summary->bounds);
      return summary;
    }
    terms.abandonOpenTerms(firstTerm);
  }
  proof.obstacle = "no invariant was found for its loops";
  return nullptr;
}

/// Lets reads ask Z3 about ranges.
void Attempt::consultFacts() {
  constexpr double kShare = 0.005;
  constexpr size_t kMaxQuestions = 2000;
  earlyFacts.emplace(terms, solver, *before,
                     [](Term term) { return term->isOpen ? nullptr : term; });
  terms.oracle = [this](Term context, Term condition) {
    if (consulted.size() == kMaxQuestions)
      return false;
    Term fails = terms.both(context, terms.negate(condition));
    auto [entry, isNew] = consulted.try_emplace(fails, false);
    if (!isNew)
      return entry->second;
    SmallVector<Term> formulas = earlyFacts->select(fails);
    formulas.push_back(fails);
    for (Term term : terms.getAll())
      if (term->isSize && !term->isOpen)
        formulas.push_back(terms.less(
            term->args[0], terms.index(kSizeLimit << term->sizeShift)));
    return consulted[fails] = isRuledOutLinearly(
               solver, "ranges", formulas, kShare, /*onlyIfNonlinear=*/false);
  };
}

LogicalResult Attempt::summariseAll() {
  MachineOptions ofBefore{options.beforeTies == Ties::Value, strategy.unroll};

  if (!strategy.droppedWrites.empty()) {
    ofBefore.needlessWrites = &strategy.droppedWrites;
    if (complete = summarise(kBefore, ofBefore); !complete)
      return failure();
    ofBefore.dropsWrites = true;
  }
  size_t firstTerm = terms.getAll().size();
  if (before = summarise(kBefore, ofBefore); !before)
    return failure();
  if (pairing.isUnchanged && options.beforeTies == options.afterTies)
    return success();
  // Both programs must have their reads in one form.
  if (strategy.isThorough && !complete) {
    consultFacts();
    terms.abandonOpenTerms(firstTerm);
    if (before = summarise(kBefore, ofBefore); !before)
      return failure();
  }
  after =
      summarise(kAfter, {options.afterTies == Ties::Value, strategy.unroll});
  terms.oracle = nullptr;
  return success(after != nullptr);
}

void Attempt::findMissingWrites(const Induction &classes) {
  DenseMap<Term, int> surplus;
  for (const InPlaceWrite &write : before->writes)
    ++surplus[classes.get(write.fingerprint)];
  for (const InPlaceWrite &write : after->writes)
    --surplus[classes.get(write.fingerprint)];
  for (const InPlaceWrite &write : llvm::reverse(before->writes))
    if (write.isUnused && surplus[classes.get(write.fingerprint)]-- > 0)
      proof.missingWrites.insert(write.op);
}

void Attempt::addNotes() {
  std::set<StringRef> approximations = before->approximations;
  if (after)
    approximations.insert(after->approximations.begin(),
                          after->approximations.end());
  for (StringRef approximation : approximations)
    proof.approximations.push_back(approximation.str());
  if (Operation *op = before->staleRead) {
    proof.input = InputState::ReadsStaleBytes;
    proof.notes.push_back(
        describeAt(op) +
        " reads overwritten bytes through the value from before "
        "the write; before copy-on-write, use --before-ties=value");
  }
  if (!after)
    return;
  if (auto [access, await] = after->looseOrder; access)
    proof.notes.push_back(
        "only " + describeAt(await) + " orders " + describeAt(access) +
        ", and IREE may move or drop an await that is not `sync`");
  const auto write =
      llvm::find_if(after->outsideAccesses, [](const auto &access) {
        return access.writes && access.isBorrowedArgument;
      });
  if (!interface.hasLentStorage && write != after->outsideAccesses.end())
    proof.notes.push_back(describeAt(write->op) +
                          " now writes to an argument that is only borrowed");
}

Proof Attempt::run() {
  proof.obstacle = pairing.obstacle;
  if (!proof.obstacle.empty() || failed(summariseAll()))
    return std::move(proof);
  terms.side = 0;
  SmallVector<const Summary *> summaries;
  for (const Summary *summary : {complete.get(), before.get(), after.get()})
    if (summary)
      summaries.push_back(summary);
  SmallVector<Term> promises;
  if (earlyFacts) {
    SmallVector<Term> steps;
    for (const Recurrence &one : after->recurrences)
      steps.push_back(one.next);
    promises = earlyFacts->select(steps);
  }
  Induction classes(terms, summaries, solver, strategy.isThorough, promises);
  auto settle = [&] {
    if (failed(classes.run()) || isOutOfTime())
      proof.obstacle = "time ran out";
    return proof.obstacle.empty();
  };
  if (!settle())
    return std::move(proof);
  addNotes();
  if (const Summary &other = after ? *after : *before;
      before->asCallee && other.asCallee && !complete &&
      before->asCallee->sizes == other.asCallee->sizes)
    proof.asCallee = {pairing.before, other.asCallee->sizes,
                      pairing.isUnchanged};
  // A program refines itself.
  if (!after) {
    Judge(terms, solver, classes, *before, false, proof).noteInputFaults();
    proof.isComplete = true;
    return std::move(proof);
  }

  Relation relation{terms,
                    interface,
                    *before,
                    *after,
                    complete ? *complete : *before,
                    classes,
                    options.afterTies == Ties::Value,
                    strategy.isThorough,
                    isOutOfTime};
  relateObservables(relation);
  relateWork(relation);
  relateOutside(relation);
  if (complete)
    relateDroppedWrites(relation);
  if (!settle())
    return std::move(proof);

  // What a run without some writes requires is not what BEFORE requires.
  Judge judge(terms, solver, classes, relation.complete, strategy.isThorough,
              proof);
  judge.intervals = intervals ? &*intervals : nullptr;
  judge.assumeBounds(bounds);
  if (!proof.obstacle.empty())
    return std::move(proof);
  ArrayRef<Obligation> own = after->obligations;
  // Start-up comes before anything that BEFORE's function requires.
  Summary nothing(terms);
  bool isDefined =
      Judge(terms, solver, classes, nothing, strategy.isThorough, proof)
          .discharge(own.take_front(after->startUpObligations));
  isDefined &= judge.discharge(own.drop_front(after->startUpObligations));
  proof.isComplete = judge.discharge(relation.obligations) && isDefined;
  judge.noteInputFaults();
  if (!proof.isComplete)
    findMissingWrites(classes);
  return std::move(proof);
}

Proof prove(const Pairing &pairing, const VerifyOptions &options,
            Solver &solver, const Strategy &strategy) {
  Attempt attempt(pairing, options, solver, strategy);
  Proof proof = attempt.run();
  proof.restsOnIntervals = attempt.restsOnIntervals();
  return proof;
}

} // namespace weir::prover
