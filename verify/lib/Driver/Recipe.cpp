#include "Driver/Recipe.h"
#include "Pipeline/CompileCommand.h"
#include "Pipeline/Stages.h"
#include "Support/Files.h"

namespace weir::driver {

bool Stage::isOptional() const {
  static constexpr StringLiteral kOfMlir[] = {"canonicalize", "cse", "inline",
                                              "symbol-dce"};
  static constexpr StringLiteral kOfStream[] = {"annotate-dispatch-arguments",
                                                "annotate-dispatch-assumptions",
                                                "automatic-reference-counting",
                                                "clone-to-consumers",
                                                "elide-async-copies",
                                                "elide-timepoints",
                                                "emplace-allocations",
                                                "fold-uniform-operands",
                                                "fuse-dispatch-bindings",
                                                "propagate-timepoints",
                                                "reuse-allocations",
                                                "schedule-concurrency"};
  StringRef pass = name;
  if (isRepeatedLater)
    return false;
  if (pass.consume_front("iree-stream-"))
    return llvm::is_contained(kOfStream, pass);
  if (pass.consume_front("iree-util-"))
    return !pass.starts_with("verify-") && pass != "attribute-call-graph";
  return pass == kOrderSlices || llvm::is_contained(kOfMlir, pass);
}

bool Stage::mayRun(StringRef pass) const {
  return name == pass || (name == "inline" && pass == "canonicalize");
}

Stage::Tool Stage::getTool() const {
  return kind == Phase ? IreeCompile
         : name == kCopyOnWrite || name == kElideCopies ||
                 name == kFlattenFills || name == kOrderSlices
             ? WeirOpt
         : name == kScheduleExecution || name == kScheduleConcurrency
             ? Scheduler
             : IreeOpt;
}

std::string spellPipeline(ArrayRef<Stage> stages) {
  Words parts;
  for (const Stage &stage : stages) {
    std::string pass = stage.name + stage.options;
    if (stage.kind == Stage::OnKernels)
      parts.push_back(formatv("{0}({1})", stage.anchor, pass));
    // Our copies are placed in all functions together.
    else if (stage.kind == Stage::OnModule || stage.getTool() == Stage::WeirOpt)
      parts.push_back(pass);
    else
      parts.push_back(onFunctions(pass));
  }
  return "--pass-pipeline=builtin.module(" + llvm::join(parts, ",") + ")";
}

Stages listEarlyPhases(StringRef from) {
  Stages phases;
  for (const StringLiteral *next = llvm::find(kEarlyPhases, from) + 1;
       next != std::end(kEarlyPhases); ++next)
    phases.push_back({Stage::Phase, next->str()});
  return phases;
}

StringRef getPhaseBefore(StringRef phase) {
  return *(llvm::find(kEarlyPhases, phase) - 1);
}

/// Takes the dumps of one pass, and adds what they show to `stages`.
static void readStage(ArrayRef<DumpRef> &dumps, Stages &stages) {
  const Dump &dump = *dumps.consume_front();
  Stage stage{Stage::OnModule, dump.pass};
  Stages inner;
  while (!dumps.empty() && dumps.front()->isBefore)
    readStage(dumps, inner);
  dumps = dumps.drop_front(!dumps.empty());
  if (isAdaptor(stage.name) || (isWrapper(stage.name) && inner.empty()))
    return llvm::append_range(stages, inner);
  if (isWrapper(stage.name)) {
    stage.kind = Stage::Repeat;
    stage.round.assign(
        inner.begin(),
        std::find_if(inner.begin() + 1, inner.end(), [&](const Stage &later) {
          return later.name == inner.front().name;
        }));
    llvm::append_range(stages, stage.round);
    return stages.push_back(std::move(stage));
  }
  // A registry is printed as a word that cannot be read back.
  if (StringRef options =
          StringRef(dump.banner).drop_until([](char c) { return c == '{'; });
      !options.contains("target-registry="))
    stage.options = options;
  if (dump.subject == Dump::Kernel) {
    stage.kind = Stage::OnKernels;
    stage.anchor = StringRef(dump.text).split('"').second.split('"').first;
  } else if (dump.subject == Dump::Function) {
    stage.kind = Stage::OnFunctions;
  }
  if (dump.subject != Dump::Function || dump.function == "@probe")
    stages.push_back(std::move(stage));
}

static llvm::Expected<Stages> probe(const Call &call, StringRef from,
                                    StringRef to) {
  TemporaryFile module;
  if (llvm::Error error = module.create("mlir"))
    return error;
  if (llvm::Error error = writeFile(
          module.getPath(), "flow.executable public @kernels {}\n"
                            "util.func public @probe() { util.return }\n"))
    return error;
  Words words = {call.ireeCompile, module.getPath()};
  llvm::append_range(words, call.flags.getCompiling());
  llvm::append_values(words, "--compile-from=" + from.str(),
                      "--compile-to=" + to.str(), "--mlir-print-ir-before-all",
                      "--mlir-print-ir-after-all", "--mlir-print-skip-regions",
                      "--mlir-print-op-generic", "--mlir-print-local-scope",
                      "--mlir-disable-threading", "--o=/dev/null");
  if (!call.flags.only(kStatistics).empty())
    llvm::append_values(words, (kStatistics + "-format=csv").str(),
                        (kStatistics + "-file=/dev/null").str());
  std::vector<DumpRef> dumps;
  std::string messages;
  DumpReader reader([&](const DumpRef &dump) { dumps.push_back(dump); },
                    [&](StringRef line) {
                      messages += line.empty() ? "" : (line + "\n").str();
                    });
  if (llvm::Error error = runByLines(
          words, [&](StringRef line) { reader.addLine(line); },
          preloadLineBuffer())) {
    llvm::errs() << messages;
    return error;
  }
  (void)reader.finish("");
  Stages stages;
  for (ArrayRef<DumpRef> left = dumps; !left.empty();)
    readStage(left, stages);
  return stages;
}

llvm::Expected<Stages> learnPhase(const Call &call, StringRef phase) {
  return probe(call, getPhaseBefore(phase), phase);
}

static void adaptToCap(Stages &stages) {
  // A caller and its callees share the cap.
  for (Stage &stage : stages)
    if (stage.getTool() == Stage::Scheduler)
      stage.kind = Stage::OnModule;
  // Gaps in the layout could cost more than the schedule has saved.
  auto layout = llvm::find_if(llvm::reverse(stages), [](const Stage &stage) {
    return stage.name == "iree-stream-layout-slices";
  });
  if (layout != stages.rend())
    stages.insert(std::prev(layout.base()), {.kind = Stage::OnModule,
                                             .name = kOrderSlices.str(),
                                             .position = layout->position});
}

llvm::Expected<Recipe> learnRecipe(const Call &call) {
  llvm::Expected<Stages> all = probe(call, "start", "stream");
  if (!all)
    return all.takeError();
  auto isIn = [](StringRef dialect) {
    return [dialect](const Stage &stage) {
      return StringRef(stage.name).starts_with(dialect);
    };
  };
  auto start = llvm::find_if(*all, isIn("iree-stream-"));
  Recipe recipe{.stream = {start, all->end()}};
  all->erase(start, all->end());
  for (const Stage &stage : *all)
    if (stage.name == kConstEval ||
        (isIn("iree-util-")(stage) && stage.kind != Stage::Repeat))
      recipe.checkedEarly.insert(stage.name);
  llvm::copy_if(*all, std::back_inserter(recipe.devices), isIn("iree-hal-"));
  for (auto [position, stage] : llvm::enumerate(recipe.stream))
    stage.position = position;
  // The same clean-up comes again and again, where Weir cannot check it.
  for (Stage &stage : llvm::make_range(
           recipe.stream.rbegin(),
           llvm::find_if(llvm::reverse(recipe.stream), isIn("iree-stream-"))))
    stage.isRepeatedLater = true;
  for (StringRef pass : {kCopyOnWrite, kScheduleExecution})
    if (llvm::none_of(recipe.stream,
                      [&](const Stage &stage) { return stage.name == pass; }))
      return llvm::createStringError(
          "with these flags, iree-compile does not run " + pass);
  if (call.memoryCap && call.usesOurScheduler())
    adaptToCap(recipe.stream);
  return recipe;
}

} // namespace weir::driver
