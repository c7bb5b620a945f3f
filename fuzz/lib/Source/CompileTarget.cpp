// The `compile` target. Its oracles are the numbers of a real run, and the
// checker. The first tells a maintainer that it matters, and the second where.

#include "Compiler/Tool.h"
#include "Pipeline/StepReport.h"
#include "Source/Culprit.h"
#include "Source/Runner.h"
#include "Source/StepJudge.h"
#include "Support/Files.h"

namespace weir::fuzz {

namespace {
class CompileTrial {
public:
  CompileTrial(const Compiler &compiler, Model &model)
      : compiler(compiler), model(model), source(model.source) {}

  llvm::Expected<Outcome> run(bool needsSymptom) {
    if (llvm::Error error = folder.create())
      return error;
    if (!prepareCalls())
      return outcome;
    if (llvm::Error error = compile())
      return error;
    bool isCompiled = !outcome.failure && outcome.refusal.empty();
    if (isCompiled && !source.results.empty())
      if (llvm::Error error = findWrongRun())
        return error;
    if (isCompiled && (outcome.failure || !needsSymptom))
      if (llvm::Error error =
              compiler.isDriver() ? readDriversChecks() : check())
        return error;
    if (outcome.failure)
      outcome.failure->evidence.program = source.toText();
    return outcome;
  }

private:
  /// Leaves no `results` where the evaluator cannot tell them.
  bool prepareCalls() {
    FunctionOpInterface entry = findEntry(*model.module);
    std::optional<std::vector<Tensors>> calls = source.getInputs(entry);
    if (!calls) {
      outcome.refusal =
          "its inputs do not suit the arguments of its first public function";
      return false;
    }
    bool areGiven = !calls->empty();
    if (!areGiven && entry)
      calls = inventCalls(entry, 1, /*seed=*/0);
    source.results.clear();
    if (!calls || calls->empty())
      return true;
    Evaluation evaluation = source.setCalls(*model.module, *calls);
    if (evaluation.outcome == Evaluation::Undefined && areGiven)
      outcome.refusal =
          "it is not defined on its inputs: " + evaluation.problem;
    return outcome.refusal.empty();
  }

  Words getCommand(StringRef input) const {
    Words words = {compiler.tool, input.str(), "--mlir-disable-threading"};
    llvm::append_range(words, source.flags);
    return words;
  }

  /// An error before all passes is one of the flags, or of the program's text.
  llvm::Error refuse(const Ending &ending) {
    llvm::Expected<Ending> empty =
        launch(getCommand("-"), kProbeProgram, compiler.seconds, &folder);
    if (!empty)
      return empty.takeError();
    if (empty->code)
      return llvm::createStringError(
          compiler.getName() +
          " fails even on an empty program, so check "
          "--tool and the flags: " +
          quoteError(*empty));
    outcome.refusal =
        compiler.getName() + " cannot read the program: " + quoteError(ending);
    return llvm::Error::success();
  }

  /// The driver may fail where a plain compile does.
  llvm::Error judgeRefusal(const Ending &ending) {
    Words words = getCommand(kSourceName);
    if (llvm::Error error = findPlainCompiler(compiler).moveInto(words.front()))
      return error;
    llvm::Expected<Ending> plain = launch(words, "", compiler.seconds, &folder);
    if (!plain)
      return plain.takeError();
    if (classifyEnding(*plain) || plain->code) {
      outcome.refusal = "iree-compile fails on it too: " + quoteError(*plain);
      return llvm::Error::success();
    }
    Result &failure = outcome.failure = classifyEnding(ending);
    if (!failure)
      failure = classifyToolError(ending.errors);
    failure->evidence.symptom = "the compile: " + failure->message;
    failure->errors = getTail(ending.errors);
    return llvm::Error::success();
  }

  llvm::Error compile() {
    if (llvm::Error error = writeFile(folder / kSourceName, source.toText()))
      return error;
    Words words = getCommand(kSourceName);
    limitProofs(compiler, words);
    llvm::Expected<Ending> ending =
        launch(words, "", compiler.seconds, &folder);
    if (!ending)
      return ending.takeError();
    outcome.coverage = readCoverage(folder);
    Result failure = classifyEnding(*ending);
    messages = ending->errors;
    if (!failure && !ending->code)
      return writeFile(folder / kModuleName, ending->output);
    if (compiler.isDriver())
      return judgeRefusal(*ending);
    llvm::Expected<std::string> pass =
        findFailingPass(words, "", compiler.seconds, folder);
    if (!pass)
      return pass.takeError();
    if (!failure && pass->empty())
      return refuse(*ending);
    if (!failure)
      failure = classifyToolError(ending->errors);
    if (!pass->empty())
      blame(*failure, *pass);
    failure->evidence.symptom = "the compile: " + failure->message;
    failure->errors = getTail(ending->errors);
    outcome.failure = failure;
    outcome.isDecided = true;
    return llvm::Error::success();
  }

  /// A run costs little beside a compile, and many faults need certain numbers
  /// of trips. So other inputs are tried too, and kept if they show a fault.
  llvm::Error findWrongRun() {
    constexpr unsigned kOtherInputs = 2 * kIndexLimit;
    FunctionOpInterface entry = findEntry(*model.module);
    for (uint64_t attempt = 0; attempt <= kOtherInputs; ++attempt) {
      SourceCase tried = source;
      std::optional<std::vector<Tensors>> calls =
          attempt ? inventCalls(entry, source.inputs.size(), attempt - 1)
                  : source.getInputs(entry);
      Evaluation evaluation = calls ? tried.setCalls(*model.module, *calls)
                                    : Evaluation{Evaluation::Unsupported};
      if (evaluation.outcome != Evaluation::Done)
        continue;
      if (llvm::Error error =
              runAndCompare(compiler, folder, tried, entry, evaluation.results)
                  .moveInto(outcome.failure))
        return error;
      if (outcome.failure) {
        source = tried;
        return writeFile(folder / kSourceName, source.toText());
      }
    }
    return llvm::Error::success();
  }

  llvm::Error readDriversChecks() {
    Judgement judgement;
    for (StringRef line : llvm::split(messages, '\n'))
      if (line.consume_front("unknown ") || line.consume_front("bounded ")) {
        judgement.undecided.push_back(
            line.ltrim()
                .take_until([](char c) { return c == ' ' || c == ':'; })
                .str());
        judgement.earlyUndecided += line.ends_with(kEarlyNote);
      }
    outcome.isChanged = true;
    outcome.isDecided = judgement.undecided.empty();
    return outcome.failure ? explainWrongRun(compiler, folder, model, judgement,
                                             *outcome.failure)
                           : llvm::Error::success();
  }

  llvm::Error check() {
    static llvm::StringMap<DumpedPasses> passesByFlags;
    DumpedPasses &passes =
        passesByFlags[compiler.tool + llvm::join(source.flags, " ")];
    llvm::Expected<Judgement> judgement = judgeSteps(
        [&](const auto &onStep) {
          folder.enter();
          setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/1);
          // The plain compile has worked. Steps that are lost are undecided.
          llvm::consumeError(compileInSteps(
              findBareProgram(compiler.tool),
              {.model = kSourceName.str(), .flags = source.flags}, passes,
              onStep, [](StringRef) {}));
        },
        {.seconds = 4 * compiler.seconds,
         .programBytes = source.program.size(),
         .passes = &passes});
    if (!judgement)
      return judgement.takeError();
    Result symptom = std::move(outcome.failure);
    judgement->outcome.coverage = std::move(outcome.coverage);
    outcome = std::move(judgement->outcome);
    Result &failure = outcome.failure;
    if (!symptom || (failure && failure->evidence.blamesChecker))
      return llvm::Error::success();
    if (!failure) {
      failure = symptom;
      return explainWrongRun(compiler, folder, model, *judgement, *failure);
    }
    failure->errors = symptom->errors;
    failure->evidence.symptom = symptom->evidence.symptom;
    failure->evidence.expected = symptom->evidence.expected;
    failure->evidence.actual = symptom->evidence.actual;
    return llvm::Error::success();
  }

  const Compiler &compiler;
  Model &model;
  SourceCase &source;
  Scratch folder;
  /// Those of the compile.
  std::string messages;
  Outcome outcome;
};
} // namespace

Outcomes checkCompiles(const Compiler &compiler, ArrayRef<std::string> programs,
                       bool needsSymptom) {
  std::vector<Outcome> outcomes;
  for (const std::string &text : programs) {
    llvm::Expected<Model> model = Model::load(text, compiler);
    if (!model)
      return model.takeError();
    if (!model->module)
      outcomes.push_back({.refusal = model->problem});
    else if (llvm::Error error = CompileTrial(compiler, *model)
                                     .run(needsSymptom)
                                     .moveInto(outcomes.emplace_back()))
      return error;
  }
  return outcomes;
}

} // namespace weir::fuzz
