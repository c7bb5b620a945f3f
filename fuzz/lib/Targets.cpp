#include "Targets.h"
#include "Dialect/Stream/Stream.h"
#include "Functions/Functions.h"
#include "Injection.h"
#include "Report.h"
#include "Simulator/Simulator.h"
#include "Structure/Structure.h"
#include "Support/Input.h"
#include "weir/Scheduling/Passes.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

using Result = std::optional<Failure>;

namespace {
/// Keeps the first error that is reported while it lives.
class FirstError : ScopedDiagnosticHandler {
public:
  explicit FirstError(MLIRContext &context)
      : ScopedDiagnosticHandler(&context, [this](Diagnostic &diagnostic) {
          if (message.empty())
            message = diagnostic.str();
        }) {}

  Failure blame(StringRef stage) const {
    std::string text = (stage + ": " + message).str(), cause = text;
    llvm::erase_if(cause, llvm::isDigit);
    return {"error", cause, text};
  }

private:
  std::string message;
};
} // namespace

static OwningOpRef<ModuleOp> parseQuietly(MLIRContext &context,
                                          StringRef text) {
  FirstError ignored(context);
  return parseModule(context, text, "input.mlir");
}

OwningOpRef<ModuleOp> schedule(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  PassManager passes(module.getContext());
  buildSchedulingPipeline(passes);
  if (failed(passes.run(*copy)))
    return nullptr;
  return copy;
}

static std::string getOpName(StringRef description) {
  return description.split(' ').first.str();
}

Result simulate(ModuleOp before, ModuleOp after, unsigned seeds) {
  NamedFunctions outputs = getFunctions(after);
  for (auto &[name, function] : getFunctions(before))
    for (sim::Inputs inputs; outputs.contains(name) && inputs.seed < seeds;
         ++inputs.seed) {
      inputs.maxSteps = 20'000;
      inputs.tracesPassingAsserts = false;
      sim::Comparison comparison =
          sim::compare(function, outputs[name], inputs);
      if (comparison.faults.empty())
        continue;
      const sim::Fault &fault = comparison.faults.front();
      Failure failure{
          fault.kind, "",
          formatv("@{0}, seed {1}: {2}", name, inputs.seed, fault.message)};
      for (Operation *op : fault.ops)
        failure.cause += op ? getOpName(describe(op)) + " " : "";
      return failure;
    }
  return std::nullopt;
}

static Result prove(ModuleOp before, ModuleOp after,
                    const VerifyOptions &options) {
  FirstError error(*before.getContext());
  FailureOr<Report> report = verifyTransformation(before, after, options);
  if (failed(report))
    return error.blame("the output is not valid");
  for (const FunctionReport &function : report->functions) {
    if (function.faults.empty())
      continue;
    Failure failure{function.faults.front().kind};
    for (const FaultStep &step :
         ArrayRef(function.faults.front().steps).take_front(2))
      failure.cause += getOpName(step.text) + " ";
    llvm::raw_string_ostream message(failure.message);
    printReport(message, function, {});
    return failure;
  }
  return std::nullopt;
}

/// Runs `check` on a valid program and our schedule of it.
static Result withSchedule(MLIRContext &context, StringRef text,
                           Observer observe,
                           function_ref<Result(ModuleOp, ModuleOp)> check) {
  OwningOpRef<ModuleOp> before = parseQuietly(context, text);
  if (!before)
    return std::nullopt;
  FirstError error(context);
  OwningOpRef<ModuleOp> after = schedule(*before);
  if (!after)
    return error.blame("scheduling failed");
  observe(*after);
  return check(*before, *after);
}

static Result runSchedule(MLIRContext &context, StringRef text,
                          Observer observe) {
  return withSchedule(
      context, text, observe, [](ModuleOp before, ModuleOp after) -> Result {
        for (FunctionOpInterface function : getFunctions(after).values())
          for (const Fault &fault : checkScheduled(function))
            return Failure{fault.kind, getOpName(fault.steps.front().text),
                           fault.message};
        return simulate(before, after, /*seeds=*/2);
      });
}

static Result runProve(MLIRContext &context, StringRef text, Observer observe) {
  return withSchedule(
      context, text, observe, [](ModuleOp before, ModuleOp after) {
        return prove(before, after,
                     {.expectScheduled = true, .timeoutSeconds = 5});
      });
}

/// Only our own patterns: MLIR's canonicalizations of scf have known faults.
static Result checkFolds(ModuleOp before, Observer observe) {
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
  observe(*after);
  // Some right folds have no proof, and would take all the time that they get.
  return prove(before, *after, {.timeoutSeconds = 0.5});
}

static Result runFold(MLIRContext &context, StringRef text, Observer observe) {
  return withSchedule(context, text, observe,
                      [&](ModuleOp before, ModuleOp after) {
                        Result failure = checkFolds(before, observe);
                        return failure ? failure : checkFolds(after, observe);
                      });
}

static std::string print(ModuleOp module, bool isGeneric) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(
      stream, OpPrintingFlags().printGenericOpForm(isGeneric).assumeVerified());
  return text;
}

static Result runParse(MLIRContext &context, StringRef text, Observer observe) {
  // MLIR's parser recurses, and its bytecode reader trusts its input.
  constexpr size_t kMaxLength = 1 << 13;
  OwningOpRef<ModuleOp> module =
      text.size() > kMaxLength || text.starts_with("ML\xEFR")
          ? nullptr
          : parseQuietly(context, text);
  if (!module)
    return std::nullopt;
  observe(*module);
  for (bool isGeneric : {true, false}) {
    FirstError error(context);
    std::string printed = print(*module, isGeneric);
    OwningOpRef<ModuleOp> again = parseModule(context, printed, "printed.mlir");
    if (!again)
      return error.blame("what was printed does not parse");
    if (print(*again, isGeneric) != printed)
      return Failure{"error", "reprint",
                     "printing and parsing changes the text"};
  }
  return std::nullopt;
}

static Result runChecker(MLIRContext &context, StringRef text,
                         Observer observe) {
  return withSchedule(
      context, text, observe, [&](ModuleOp before, ModuleOp right) -> Result {
        uint64_t seed = llvm::xxh3_64bits(text);
        const Injection &injection =
            getInjections()[seed % getInjections().size()];
        OwningOpRef<ModuleOp> changed = inject(right, injection, seed);
        ModuleOp after = changed ? *changed : right;
        Result shown = simulate(before, after, /*seeds=*/8);
        if (!shown)
          return std::nullopt;
        FailureOr<Report> report =
            verifyTransformation(before, after, {.timeoutSeconds = 5});
        if (failed(report) || report->getVerdict() != Verdict::Proved)
          return std::nullopt;
        shown->cause = changed ? injection.name.str() : "no injected fault";
        shown->message = "proved, though the simulator shows a fault after \"" +
                         shown->cause + "\": " + shown->message + "\n" +
                         print(after, /*isGeneric=*/false);
        return shown;
      });
}

ArrayRef<Target> getTargets() {
  static constexpr std::array<Target, 5> kTargets = {{
      {"prove", "our scheduler, judged by the checker", Profile::All, false,
       runProve},
      {"schedule", "our scheduler, judged by the simulator", Profile::All,
       false, runSchedule},
      {"fold", "our folds, judged by the checker", Profile::Folds, false,
       runFold},
      {"parse", "our parsers and printers, on mutated text", Profile::All, true,
       runParse},
      {"checker", "the checker, judged by the simulator on injected faults",
       Profile::All, false, runChecker},
  }};
  return kTargets;
}

const Target *findTarget(StringRef name) {
  const Target *found = llvm::find_if(
      getTargets(), [&](const Target &target) { return target.name == name; });
  return found == getTargets().end() ? nullptr : found;
}

} // namespace weir::fuzz
