// The `pass` target. Most of a launch of iree-opt goes into setting up its
// passes, so one launch takes many programs, each as a module of its own. What
// the pass does to them is read from its dumps. After a crash, the program that
// was running is tried alone, and the rest go into a new launch.

#include "Compiler/Tool.h"
#include "Pipeline/Stages.h"
#include "Source/Culprit.h"
#include "Source/PassPlan.h"
#include "Source/StepJudge.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Regex.h"

namespace weir::fuzz {

static constexpr StringLiteral kModulePrefix = "weir_program_";

/// Whether it has parts that cannot be pasted into a module of a batch: its own
/// module, aliases or the blobs of resources. Bytecode has a module.
static bool isWholeFile(StringRef program) {
  static const llvm::Regex part(
      R"(^[ \t]*((builtin\.)?module([^a-z_.]|$)|"builtin\.module"|[#!][^ <]+ *=|\{-#))",
      llvm::Regex::Newline);
  return isBytecode(llvm::MemoryBufferRef(program, "")) || part.match(program);
}

namespace {
/// The steps of one program. A pass on functions is checked on all at once.
class StepCollector {
public:
  StepCollector(StringRef pass, const PassPlan &plan)
      : pass(pass), plan(&plan) {}

  void add(const DumpRef &dump) {
    isInStreamPhase |= dump->pass == plan->firstStreamPass;
    if (dump->hasFailed && failedPass.empty())
      failedPass =
          isInStreamPhase ? dump->pass : "a pass before the Stream phase";
    if (!isInStreamPhase || !failedPass.empty() ||
        dump->subject == Dump::Kernel)
      return;
    dump->ties = stages.advance(*dump, Ties::Value);
    if (dump->subject == Dump::Module &&
        (dump->isBefore || dump->pass != pass)) {
      module = dump;
      firstStep = steps.size();
      runs.clear();
    }
    if (dump->pass != pass)
      return;
    size_t &run = runs[dump->function];
    if (firstStep + run == steps.size())
      steps.push_back({.banner = dump->banner,
                       .pass = dump->pass,
                       .before = {module},
                       .after = {module},
                       .isWholeProgram = true});
    PassStep &step = steps[firstStep + run];
    DumpedProgram &side = dump->isBefore ? step.before : step.after;
    (dump->subject == Dump::Module ? side.module
                                   : side.functions[dump->function]) = dump;
    (dump->isBefore ? step.beforeTies : step.afterTies) = dump->ties;
    run += !dump->isBefore;
  }

  /// The steps that change the text of the program, or its meaning.
  std::vector<PassStep> takeChanges() {
    // A later pass may have failed on one function before this one saw another.
    if (!failedPass.empty() && plan->isOnFunctions)
      steps.resize(firstStep);
    auto isSame = [](const auto &a, const auto &b) {
      return a.first == b.first && a.second->text == b.second->text;
    };
    llvm::erase_if(steps, [&](const PassStep &step) {
      return step.beforeTies == step.afterTies &&
             step.before.module->text == step.after.module->text &&
             llvm::equal(step.before.functions, step.after.functions, isSame);
    });
    return std::move(steps);
  }

  bool hasSteps() const { return !steps.empty(); }

  std::string failedPass;

private:
  StringRef pass;
  const PassPlan *plan;
  bool isInStreamPhase = false;
  StageTracker stages;
  DumpRef module;
  std::vector<PassStep> steps;
  /// The first step since `module`, and how many each function has had since.
  size_t firstStep = 0;
  llvm::StringMap<size_t> runs;
};

class Batch {
public:
  Batch(const Compiler &compiler, const PassPlan &plan,
        ArrayRef<std::string> programs, MutableArrayRef<Outcome> outcomes)
      : compiler(compiler), plan(plan), programs(programs),
        sources(llvm::map_to_vector<0>(programs, SourceCase::parse)),
        outcomes(outcomes) {}

  llvm::Error run() {
    if (llvm::Error error = folder.create())
      return error;
    std::map<Words, std::vector<size_t>> byCommand;
    for (auto [index, source] : llvm::enumerate(sources)) {
      if (!isWholeFile(source.program))
        byCommand[plan.getCommand(compiler, source)].push_back(index);
      else if (llvm::Error error = runWholeFile(index))
        return error;
    }
    for (const auto &[command, indices] : byCommand)
      for (ArrayRef<size_t> left = indices; !left.empty();)
        if (llvm::Error error = runSome(command, left))
          return error;
    return llvm::Error::success();
  }

private:
  /// Prints it anew as a batch of one.
  llvm::Error runWholeFile(size_t index) {
    llvm::Expected<Model> model = Model::load(programs[index], compiler);
    if (!model)
      return model.takeError();
    if (!model->module) {
      outcomes[index].refusal = model->problem;
      return llvm::Error::success();
    }
    sources[index].program = model->source.program;
    model->module->setName(formatv("{0}{1}", kModulePrefix, index).str());
    OwningOpRef<ModuleOp> batch = ModuleOp::create(model->module->getLoc());
    batch->push_back(model->module.release());
    wholeFiles[index] = print(*batch);
    ArrayRef<size_t> alone(index);
    return runSome(plan.getCommand(compiler, sources[index]), alone);
  }

  /// The first keeps the line numbers that it has in a file of its own.
  std::string makeInput(ArrayRef<size_t> indices) const {
    if (wholeFiles.contains(indices.front()))
      return wholeFiles.at(indices.front());
    std::string text = "module { ";
    for (size_t index : indices)
      text += formatv("module @{0}{1} {{ {2}\n}\n", kModulePrefix, index,
                      sources[index].toText());
    return text + "}\n";
  }

  Words addDumpFlags(Words command) const {
    llvm::append_values(
        command, "--mlir-print-ir-before=" + llvm::join(plan.dumpedBefore, ","),
        "--mlir-print-ir-after=" + llvm::join(plan.dumpedAfter, ","),
        "--mlir-print-op-generic");
    return command;
  }

  /// Takes those from `left` that it has an outcome for.
  llvm::Error runSome(const Words &command, ArrayRef<size_t> &left) {
    llvm::Expected<Ending> ending =
        launch(addDumpFlags(command), makeInput(left),
               compiler.seconds * (1 + 0.02 * static_cast<double>(left.size())),
               &folder);
    if (!ending)
      return ending.takeError();
    MapVector<size_t, StepCollector> collectors;
    (void)readDumps(ending->errors, [&](const DumpRef &dump) {
      StringRef name = StringRef(dump->text).split(kModulePrefix).second;
      if (size_t index = 0;
          dump->pass == kFirstPass && !name.consumeInteger(10, index))
        collectors.try_emplace(index, compiler.pass, plan);
      if (!collectors.empty())
        collectors.back().second.add(dump);
    });
    bool hasEnded = !classifyEnding(*ending);
    // One of them cannot be read, so each half is tried apart.
    if (collectors.empty() && left.size() > 1) {
      for (ArrayRef<size_t> half = left.take_front(left.size() / 2);
           !half.empty();)
        if (llvm::Error error = runSome(command, half))
          return error;
      left = left.drop_front(left.size() / 2);
      return llvm::Error::success();
    }
    if (collectors.empty() && hasEnded)
      return refuse(left.consume_front(), *ending);
    if (collectors.empty())
      collectors.try_emplace(left.front(), compiler.pass, plan);
    for (auto &[index, collector] : collectors) {
      left.consume_front();
      bool wasCutOff = !hasEnded && index == collectors.back().first;
      if (llvm::Error error = judge(command, index, collector, wasCutOff))
        return error;
      if (sources.size() == 1)
        outcomes[index].coverage = readCoverage(folder);
    }
    return llvm::Error::success();
  }

  /// Reading the program as it is gives the lines of its own file.
  llvm::Error refuse(size_t index, const Ending &ending) {
    llvm::Expected<Model> model = Model::load(programs[index], compiler);
    if (!model)
      return model.takeError();
    outcomes[index].refusal =
        model->module ? compiler.getName() +
                            " cannot read the program: " + quoteError(ending)
                      : model->problem;
    return llvm::Error::success();
  }

  /// Runs one program alone, to see whether it fails in the pass under test.
  llvm::Error findFailure(const Words &command, size_t index) {
    std::string input = makeInput(index);
    llvm::Expected<std::string> pass =
        findFailingPass(command, input, compiler.seconds, folder);
    if (!pass || *pass != compiler.pass)
      return pass.takeError();
    llvm::Expected<Ending> ending =
        launch(command, input, compiler.seconds, &folder);
    if (!ending)
      return ending.takeError();
    Result &failure = outcomes[index].failure = classifyEnding(*ending);
    if (!failure && ending->code)
      failure = classifyToolError(ending->errors);
    if (!failure)
      return llvm::Error::success();
    blame(*failure, *pass);
    failure->evidence.symptom = "the compile: " + failure->message;
    failure->errors = getTail(ending->errors);
    outcomes[index].isDecided = outcomes[index].isChanged = true;
    return llvm::Error::success();
  }

  llvm::Error judge(const Words &command, size_t index,
                    StepCollector &collector, bool wasCutOff) {
    Outcome &outcome = outcomes[index];
    if (!collector.hasSteps()) {
      outcome.refusal = "a pass before " + compiler.pass + " fails on it";
      return llvm::Error::success();
    }
    if (wasCutOff || collector.failedPass == compiler.pass) {
      if (llvm::Error error = findFailure(command, index))
        return error;
      if (!outcome.failure)
        outcome.refusal = "another pass crashes on it";
    } else if (std::vector<PassStep> steps = collector.takeChanges();
               steps.empty()) {
      outcome.isDecided = true;
    } else {
      llvm::Expected<Judgement> judgement =
          judgeSteps([&](const auto &onStep) { llvm::for_each(steps, onStep); },
                     {.seconds = 4 * compiler.seconds, .hasGaps = true});
      if (!judgement)
        return judgement.takeError();
      outcome = judgement->outcome;
    }
    if (outcome.failure)
      outcome.failure->evidence.program = sources[index].toText();
    return llvm::Error::success();
  }

  const Compiler &compiler;
  const PassPlan &plan;
  ArrayRef<std::string> programs;
  SmallVector<SourceCase, 0> sources;
  MutableArrayRef<Outcome> outcomes;
  DenseMap<size_t, std::string> wholeFiles;
  Scratch folder;
};
} // namespace

Outcomes checkPass(const Compiler &compiler, ArrayRef<std::string> programs,
                   bool) {
  llvm::Expected<const PassPlan *> plan = PassPlan::get(compiler);
  if (!plan)
    return plan.takeError();
  std::vector<Outcome> outcomes(programs.size());
  if (llvm::Error error = Batch(compiler, **plan, programs, outcomes).run())
    return error;
  return outcomes;
}

} // namespace weir::fuzz
