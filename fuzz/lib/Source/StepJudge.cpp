#include "Source/StepJudge.h"
#include "Pipeline/Assembly.h"
#include "Pipeline/Stages.h"
#include "Pipeline/StepCheck.h"
#include "Pipeline/StepReport.h"

#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

namespace json = llvm::json;

void blame(Failure &failure, StringRef pass) {
  failure.evidence.pass = pass;
  failure.cause.insert(0, (pass + ": ").str());
}

static std::string printSide(const DumpedProgram &program) {
  std::optional<OwningOpRef<ModuleOp>> module =
      llvm::expectedToOptional(assemble(program));
  return module ? print(**module) : "";
}

static Failure describe(const PassStep &step, const StepResult &result,
                        const StepReport &report) {
  Failure failure = classifyFault(result.faults.front());
  blame(failure, step.pass);
  failure.message = report.explainFirstFault();
  failure.output = printSide(step.after);
  Evidence &evidence = failure.evidence;
  evidence.before = printSide(step.before);
  evidence.diff = result.diff;
  evidence.graph = result.graph;
  bool isOnModule = step.function.empty() && step.pass != kCopyOnWrite &&
                    step.before.module != step.after.module;
  // Without its globals and callees, a function is no input for a tool.
  if (step.isWholeProgram)
    evidence.pipeline = isOnModule ? step.pass : onFunctions(step.pass);
  return failure;
}

namespace {
/// Prints a line of JSON at the end, and then any failure.
class Judge {
public:
  explicit Judge(const JudgeOptions &options) : options(options) {}

  void add(PassStep step) {
    // Nearly all steps of a small program take a few milliseconds.
    constexpr double kShare = 0.025;
    const StepOptions settings{
        .verify = {.timeoutSeconds = kShare * options.seconds,
                   .skipsUnchanged = true},
        .locatesWeights = true,
        .isTimeoutForStep = true,
        .illustratesFaults = true,
        .logName = "<dumps>"};
    static const std::unique_ptr<MLIRContext> context = createContext();
    if (step.status == PassStep::OutOfScope)
      return;
    StepResult result =
        step.status == PassStep::Lost || parseStep(*context, step, settings)
            ? makeUnknownStep("")
            : checkStep(step, /*number=*/0, settings);
    // Those dumps have no locations, so a line would be one of the dump.
    if (options.hasGaps)
      for (StepFault &fault : result.faults)
        for (FaultyOp &op : fault.ops)
          op.line = 0;
    report.add(step, result);
    if (!result.isUnchanged)
      changed.push_back(step.pass);
    if (!result.faults.empty() && !(options.hasGaps && result.hasFaultyInput))
      finish(describe(step, result, report));
    if (result.verdict != Verdict::Proved)
      undecided.push_back(step.pass);
    isEarly &= !StringRef(step.pass).starts_with("iree-stream-");
    if (isEarly)
      earlyUndecided = undecided.size();
  }

  [[noreturn]] void finish(const Result &failure) {
    json::Object object{{"changed", changed},
                        {"undecided", undecided},
                        {"early", earlyUndecided}};
    if (options.passes) {
      object["util"] = json::Array(options.passes->util);
      object["stream"] = json::Array(options.passes->stream);
    }
    llvm::outs() << json::Value(std::move(object)) << '\n'
                 << (failure ? serialise(*failure) : "");
    llvm::outs().flush();
    std::_Exit(0);
  }

private:
  const JudgeOptions &options;
  StepReport report;
  std::vector<std::string> changed, undecided;
  bool isEarly = true;
  size_t earlyUndecided = 0;
};
} // namespace

llvm::Expected<Judgement> judgeSteps(StepSource source,
                                     const JudgeOptions &options) {
  llvm::Expected<Ending> ending = runChild(
      [&]() -> int {
        Judge judge(options);
        source([&](PassStep step) { judge.add(std::move(step)); });
        judge.finish(std::nullopt);
      },
      "", options.seconds, options.programBytes);
  if (!ending)
    return ending.takeError();
  Judgement judgement{.outcome = {.isChanged = true}};
  Outcome &outcome = judgement.outcome;
  if (ending->kind == Ending::Crashed) {
    outcome.failure = classifyEnding(*ending);
    outcome.failure->errors = getTail(ending->errors);
    outcome.failure->evidence.blamesChecker = true;
    return judgement;
  }
  auto [line, failure] = StringRef(ending->output).split('\n');
  std::optional<json::Value> told = llvm::expectedToOptional(json::parse(line));
  if (!told) {
    judgement.undecided = {"all"};
    return judgement;
  }
  auto read = [&](StringRef key) {
    std::vector<std::string> names;
    json::Path::Root root;
    fromJSON((*told->getAsObject())[key], names, root);
    return names;
  };
  if (options.passes) {
    std::vector<std::string> util = read("util"), stream = read("stream");
    *options.passes = {{util.begin(), util.end()},
                       {stream.begin(), stream.end()}};
  }
  judgement.undecided = read("undecided");
  judgement.earlyUndecided =
      told->getAsObject()->getInteger("early").value_or(0);
  outcome.failure = deserialise(failure);
  outcome.isDecided = outcome.failure || judgement.undecided.empty();
  std::string last;
  for (const std::string &pass : read("changed"))
    outcome.features.push_back(
        llvm::xxh3_64bits(std::exchange(last, pass) + pass));
  outcome.isChanged = !outcome.features.empty();
  return judgement;
}

} // namespace weir::fuzz
