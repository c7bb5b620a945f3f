#include "Dialect/Stream/Stream.h"
#include "Edit/Injection.h"
#include "Pipeline/Stages.h"
#include "Support/Input.h"
#include "Targets/Checks.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

/// Judges both scheduling passes, and then finds which of them is to blame.
static Result checkScheduler(const Trial &trial, ModuleOp program,
                             function_ref<Result(ModuleOp)> judge) {
  StringRef chosen = trial.compiler.pipeline;
  auto judgeAll = [&](ModuleOp after) {
    Result failure = judge(after);
    return failure || !(chosen.empty() || chosen.contains(kScheduleExecution))
               ? failure
               : findUnscheduled(after);
  };
  Result failure = trial.compile(
      program, onFunctions(kScheduleExecution + "," + kScheduleConcurrency),
      judgeAll);
  if (!failure || !chosen.empty() ||
      !StringRef(failure->output).contains("stream.async.concurrent"))
    return failure;
  if (Result earlier =
          trial.compile(program, onFunctions(kScheduleExecution), judgeAll))
    return earlier;
  // One wrong wave shows as a race, as other bytes or as another effect.
  failure->kind = "waves";
  failure->formerly.clear();
  failure->cause = "the wave pass breaks a right schedule";
  failure->message = "the wave pass: " + failure->message;
  return failure;
}

Result checkBySimulating(const Trial &trial, ModuleOp program) {
  // Next to the launch of a tool, more runs cost nothing.
  return checkScheduler(trial, program, [&](ModuleOp after) {
    return simulate(program, after, trial.compiler.isOurs() ? 2 : 16);
  });
}

/// Checks that scheduling `input`, with remarks, gives `scheduled`.
static Result checkRepeat(ModuleOp input, ModuleOp scheduled,
                          StringRef property) {
  Compilation again =
      Compiler().run(input, onFunctions(kScheduleExecution + "{explain}," +
                                        kScheduleConcurrency));
  if (!again.module ||
      OperationEquivalence::isEquivalentTo(
          scheduled, *again.module, OperationEquivalence::IgnoreLocations))
    return again.failure;
  return Failure{"error", ("not " + property).str(),
                 ("scheduling is not " + property).str()};
}

/// One schedule in a hundred gets no verdict, and would take more time than all
/// the others. In haste, a proof gets some fifty times what most need.
static double getProofSeconds(const Trial &trial, ModuleOp program) {
  constexpr double kMostSeconds = 5, kSecondsPerOp = 0.001;
  constexpr unsigned kOpsForSetUp = 50;
  if (!trial.isInHaste)
    return kMostSeconds;
  unsigned ops = kOpsForSetUp;
  program.walk([&](Operation *) { ++ops; });
  return std::min(kMostSeconds, kSecondsPerOp * ops);
}

Result checkByProving(const Trial &trial, ModuleOp program) {
  return checkScheduler(trial, program, [&](ModuleOp after) {
    Result failure = prove(program, after,
                           {.timeoutSeconds = getProofSeconds(trial, program)});
    if (failure || !trial.compiler.isDefault())
      return failure;
    failure = checkRepeat(program, after, "deterministic");
    return failure ? failure : checkRepeat(after, after, "idempotent");
  });
}

Result checkCopies(const Trial &trial, ModuleOp program) {

  auto check = [&](ModuleOp before, const std::string &passes, Ties ties,
                   function_ref<Result(ModuleOp)> goOn) {
    return trial.compile(before, passes, [&](ModuleOp after) {
      Result failure =
          prove(before, after, {.timeoutSeconds = 2, .beforeTies = ties});
      return failure || !goOn ? failure : goOn(after);
    });
  };
  auto elide = [&](ModuleOp placed) {
    Result failure = check(placed, kElideCopies.str(), Ties::Reference, {});
    if (failure)
      failure->rewordCause(
          [](const std::string &cause) { return "elision: " + cause; });
    return failure;
  };
  // A function alone gets more copies, for the elision to remove.
  Result failure =
      check(program, onFunctions(kCopyOnWrite), Ties::Value, elide);
  return failure ? failure
                 : check(program, kCopyOnWrite.str(), Ties::Value, {});
}

static Result fold(const Trial &trial, ModuleOp before) {
  // Some right folds have no proof, and would take all the time that they get.
  auto judge = [&](ModuleOp after) {
    return prove(before, after, {.timeoutSeconds = 0.5});
  };
  if (!trial.compiler.isDefault())
    return trial.compile(before, "canonicalize", judge);
  // Only our own patterns: MLIR's canonicalizations of scf have known faults.
  MLIRContext &context = *before.getContext();
  RewritePatternSet patterns(&context);
  context.getLoadedDialect<stream::StreamDialect>()
      ->getCanonicalizationPatterns(patterns);
  OwningOpRef<ModuleOp> after = before.clone();
  GreedyRewriteConfig config;
  config.setMaxIterations(32)
      .setMaxNumRewrites(100'000)
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  if (failed(applyPatternsGreedily(*after, std::move(patterns), config)))
    return Failure{"timeout", "folds", "the folds do not come to an end"};
  if (trial.observe)
    trial.observe(*after);
  Result failure = judge(*after);
  if (failure)
    failure->output = print(*after);
  return failure;
}

Result checkFolds(const Trial &trial, ModuleOp program) {
  Result failure = fold(trial, program);
  if (!failure) {
    Compilation scheduled = schedule(program);
    failure =
        scheduled.module ? fold(trial, *scheduled.module) : scheduled.failure;
  }
  if (failure)
    failure->rewordCause(
        [](const std::string &cause) { return "folds: " + cause; });
  return failure;
}

Result checkPrinting(const Trial &trial, ModuleOp program) {
  if (trial.observe)
    trial.observe(program);
  for (bool isGeneric : {true, false}) {
    FirstError error(*program.getContext());
    std::string printed = print(program, isGeneric);
    OwningOpRef<ModuleOp> again =
        parseModule(*program.getContext(), printed, "printed.mlir");
    if (!again)
      return error.blame("what was printed does not parse");
    if (print(*again, isGeneric) != printed)
      return Failure{"error", "reprint",
                     "printing and parsing changes the text"};
  }
  return std::nullopt;
}

Result checkChecker(const Trial &trial, ModuleOp program) {
  return trial.compile(
      program, onFunctions(kScheduleExecution + "," + kScheduleConcurrency),
      [&](ModuleOp right) -> Result {
        uint64_t seed = llvm::xxh3_64bits(print(program));
        const Injection &injection =
            getInjections()[seed % getInjections().size()];
        OwningOpRef<ModuleOp> changed = inject(right, injection, seed);
        ModuleOp after = changed ? *changed : right;
        Result shown =
            simulateFully(program, after, /*seeds=*/8, Ties::Reference).failure;
        if (!shown)
          return std::nullopt;
        FailureOr<Report> report =
            verifyTransformation(program, after, {.timeoutSeconds = 5});
        if (failed(report) || report->getVerdict() != Verdict::Proved)
          return std::nullopt;
        shown->rewordCause([&](const std::string &) {
          return changed ? injection.name.str() : "no injected fault";
        });
        shown->message = "proved, though the simulator shows a fault after \"" +
                         shown->cause + "\": " + shown->message;
        shown->output = print(after);
        return shown;
      });
}

} // namespace weir::fuzz
