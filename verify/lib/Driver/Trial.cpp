#include "Driver/Trial.h"
#include "Memory/Cap.h"
#include "Pipeline/Assembly.h"
#include "Pipeline/Stages.h"
#include "Pipeline/Weights.h"
#include "Simulator/Simulator.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

namespace weir::driver {

llvm::Expected<Snapshot> Snapshot::makeNext() const {
  Snapshot next{"", std::make_shared<TemporaryFile>(), isEarly, ties};
  if (llvm::Error error = next.file->create(isEarly ? "mlirbc" : "mlir"))
    return error;
  next.path = next.file->getPath();
  return next;
}

const CheckedStep *Trial::getRefuted() const {
  auto found = llvm::find_if(steps, [](const CheckedStep &one) {
    return one.result.verdict == Verdict::Refuted;
  });
  return found == steps.end() ? nullptr : &*found;
}

static StepOptions getStepOptions(const Call &call, bool isForSchedule) {
  return {
      .verify = {.expectScheduled = isForSchedule,
                 .timeoutSeconds = call.timeoutSeconds,
                 .skipsUnchanged = !isForSchedule,
                 .memoryCap = isForSchedule ? call.memoryCap : std::nullopt},
      .locatesWeights = true,
      .isTimeoutForStep = !isForSchedule,
      .logName = "<dumps>",
      .keepDirectory = isForSchedule ? "" : call.keepFolder};
}

TrialRunner::TrialRunner(const Call &call, const Recipe &recipe)
    : call(call), recipe(recipe),
      pool(*context, getStepOptions(call, false),
           llvm::hardware_concurrency().compute_thread_count(),
           StepPool::addGrace(call.timeoutSeconds), getReceiver()),
      schedulePool(*context, getStepOptions(call, true), /*jobs=*/1,
                   /*secondsPerStep=*/0, getReceiver()) {
  llvm::StringMap<bool> known = listFlags(call.ireeOpt);
  for (StringRef flag : call.flags.getCompiling().only({"--iree-", "--mlir-"}))
    if (known.contains(flag.split('=').first))
      optFlags.push_back(flag.str());
}

/// Before the Stream phase, one folded tensor op keeps the checker from
/// refuting anything that its pass does. A pass that is optional is then not
/// worth the risk.
static void distrustIfRunsDiffer(const PassStep &step, StepResult &result) {
  if (result.verdict != Verdict::Unknown ||
      !StringRef(result.text).contains(sim::kRunsDiffer) ||
      !Stage{Stage::OnModule, step.pass}.isOptional())
    return;
  result.verdict = Verdict::Refuted;
  result.faults = {{.kind = kSuspected.str()}};
}

StepPool::Receiver TrialRunner::getReceiver() {
  return [this](const PassStep &step, StepResult &result) {
    if (isInEarlyPhase)
      distrustIfRunsDiffer(step, result);
    checked.push_back({step, std::move(result)});
  };
}

bool TrialRunner::startsLaunch(const Stage &last, const Stage &stage) {
  return stage.kind == Stage::Repeat || last.getTool() != stage.getTool() ||
         stage.getTool() == Stage::WeirOpt;
}

Words TrialRunner::getCommand(ArrayRef<Stage> stages, const Snapshot &input) {
  Words words;
  switch (stages.front().getTool()) {
  case Stage::IreeCompile:
    words = {call.ireeCompile,
             "--compile-from=" + getPhaseBefore(stages.front().name).str(),
             "--compile-to=" + stages.back().name};
    llvm::append_range(words, call.flags.getCompiling());
    break;
  case Stage::IreeOpt:
    words = {call.ireeOpt, spellPipeline(stages)};
    llvm::append_range(words, optFlags);
    break;
  case Stage::WeirOpt:
    words = {call.weirOpt, spellPipeline(stages)};
    break;
  case Stage::Scheduler:
    words = {call.scheduler, spellPipeline(stages)};
    llvm::append_range(words,
                       call.flags.only({"--iree-stream-partitioning-favor"}));
    if (call.memoryCap && call.usesOurScheduler())
      words.push_back(formatv("--{0}={1}", memory::kCapFlag, *call.memoryCap));
  }
  words.push_back(input.path.starts_with('-') && input.path != "-"
                      ? "./" + input.path
                      : input.path);
  return words;
}

static void addTextFlags(Words &words, bool mayUseHex = false) {
  llvm::append_values(words, "--mlir-print-op-generic",
                      "--mlir-print-debuginfo");
  // Releases of MLIR differ in how they pack booleans.
  if (!mayUseHex)
    words.emplace_back("--mlir-print-elementsattrs-with-hex-if-larger=-1");
}

llvm::Expected<Snapshot> TrialRunner::convert(const std::string &input,
                                              const Snapshot &form,
                                              ArrayRef<Stage> stages) {
  Snapshot output;
  if (llvm::Error error = form.makeNext().moveInto(output))
    return error;
  Words words = {call.ireeOpt, spellPipeline(stages), "-o", output.path};
  llvm::append_range(words, optFlags);
  if (output.isEarly)
    words.emplace_back("--emit-bytecode");
  else
    addTextFlags(words);
  llvm::append_values(words, "--", input);
  if (llvm::Error error = runInheriting(words))
    return error;
  if (output.isEarly)
    if (llvm::Error error = makeMappable(output.path))
      return error;
  return output;
}

llvm::Expected<DumpRef> TrialRunner::read(const Snapshot &snapshot) {
  auto dump = std::make_shared<Dump>();
  dump->pass = kAdaptor;
  dump->isWhole = true;
  dump->ties = snapshot.ties;
  if (!snapshot.isEarly) {
    if (llvm::Error error = readFile(snapshot.path).moveInto(dump->text))
      return error;
    return dump;
  }
  Words words = {call.ireeOpt, snapshot.path};
  addTextFlags(words, /*mayUseHex=*/true);
  if (llvm::Error error = runByLines(
          words, [&](StringRef line) { (dump->text += line) += '\n'; }))
    return error;
  return dump;
}

llvm::Error TrialRunner::runWithDumps(Words words, Trial &trial) {
  bool isEarly = trial.input.isEarly, isOnePass = trial.stages.size() == 1;
  llvm::append_values(words, "--mlir-print-ir-after-change",
                      "--mlir-disable-threading");
  if (isEarly) {
    std::string names = llvm::join(recipe.checkedEarly, ",");
    llvm::append_values(words, "--mlir-print-ir-before=" + names,
                        "--mlir-print-ir-after=" + names,
                        "--mlir-elide-elementsattrs-if-larger=8192",
                        "--mlir-elide-resource-strings-if-larger=4096",
                        trial.stages.front().kind == Stage::Phase
                            ? "--emit-mlir-bytecode"
                            : "--emit-bytecode");
  } else {
    words.emplace_back("--mlir-print-ir-after-all");
    // Else the next pass would have to answer for the changed kernels.
    for (auto [last, next] :
         llvm::zip(trial.stages, llvm::drop_begin(trial.stages)))
      if (last.kind == Stage::OnKernels && next.kind == Stage::OnModule)
        words.push_back("--mlir-print-ir-before=" + next.name);
  }

  StepFinder finder({.isContinuous = !isEarly,
                     .omitsUnchanged = true,
                     .isStreamPhase = !isEarly},
                    [&](PassStep step) {
                      // One pass is checked on all functions, to know where to
                      // undo it.
                      if (isOnePass ||
                          llvm::none_of(checked, [](const CheckedStep &one) {
                            return one.result.verdict == Verdict::Refuted;
                          }))
                        pool.add(std::move(step));
                    });
  if (!isEarly) {
    llvm::Expected<DumpRef> start = read(trial.input);
    if (!start)
      return start.takeError();
    finder.add(*start);
  }
  DumpReader reader(
      [&](const DumpRef &dump) {
        dump->ties = trial.input.ties;
        dump->line = 0;
        if (dump->hasFailed && !isWrapper(dump->pass) &&
            trial.failedPass.empty())
          trial.failedPass = dump->pass;
        if (!isEarly && std::exchange(dump->isBefore, false))
          dump->pass = kAdaptor;
        finder.add(dump);
      },
      [&](StringRef line) {
        trial.messages += line.empty() ? "" : (line + "\n").str();
      });
  // The weights that are still there are those that passes rewrite.
  if (!isEarly)
    reader.keepWeights();
  Environment environment = preloadLineBuffer();
  environment.emplace_back("LLVM_DISABLE_SYMBOLIZATION", "1");
  trial.failure = toString(runByLines(
      words, [&](StringRef line) { reader.addLine(line); }, environment));
  (void)reader.finish("");
  finder.finish(/*isComplete=*/trial.failure.empty());
  pool.finish();
  trial.steps = std::exchange(checked, {});
  return isEarly ? makeMappable(trial.output.path) : llvm::Error::success();
}

void TrialRunner::checkWhole(Trial &trial, const DumpRef &before,
                             const DumpRef &after) {
  const Stage &stage = trial.stages.front();
  bool isSchedule = stage.getTool() == Stage::Scheduler;
  StepPool &checker = isSchedule ? schedulePool : pool;
  checker.add({.banner = isSchedule ? "ScheduleExecution" : stage.name,
               .pass = stage.name,
               .before = {before},
               .after = {after},
               .beforeTies = before->ties,
               .afterTies = after->ties,
               .isPair = isSchedule,
               .isWholeProgram = !isSchedule});
  checker.finish();
  trial.steps = std::exchange(checked, {});
}

llvm::Expected<Trial> TrialRunner::run(ArrayRef<Stage> stages,
                                       const Snapshot &input) {
  Trial trial{stages, input};
  isInEarlyPhase = input.isEarly;
  if (llvm::Error error = input.makeNext().moveInto(trial.output))
    return error;
  if (stages.front().name == kCopyOnWrite)
    trial.output.ties = Ties::Reference;
  Words words = getCommand(stages, input);
  llvm::append_values(words, "-o", trial.output.path);
  addTextFlags(words, /*mayUseHex=*/input.isEarly);
  if (stages.front().getTool() <= Stage::IreeOpt) {
    if (llvm::Error error = runWithDumps(words, trial))
      return error;
    return trial;
  }
  trial.failure = toString(runByLines(
      words, [&](StringRef line) { trial.messages += (line + "\n").str(); }));
  if (!trial.failure.empty())
    return trial;
  llvm::Expected<DumpRef> before = read(input);
  if (!before)
    return before.takeError();
  llvm::Expected<DumpRef> after = read(trial.output);
  if (!after)
    return after.takeError();
  checkWhole(trial, *before, *after);
  return trial;
}

llvm::Expected<Trial> TrialRunner::undoInFunctions(const Trial &trial) {
  llvm::Expected<DumpRef> before = read(trial.input);
  if (!before)
    return before.takeError();
  llvm::Expected<DumpRef> after = read(trial.output);
  if (!after)
    return after.takeError();
  Trial mended{.stages = trial.stages,
               .input = trial.input,
               .messages = trial.messages,
               .isPartlyUndone = true};
  PassStep both{.before = {*before}, .after = {*after}};
  if (std::optional<std::string> problem = parseStep(*context, both, {})) {
    mended.failure = *problem;
    return mended;
  }
  // A pass on functions neither adds nor moves any.
  DenseSet<Operation *> wrong;
  for (const auto &[step, result] : trial.steps)
    if (result.verdict == Verdict::Refuted)
      wrong.insert(findDumpedFunction(*(*before)->ir, step.function));
  for (auto [old, now] : llvm::zip((*before)->ir->getOps<FunctionOpInterface>(),
                                   (*after)->ir->getOps<FunctionOpInterface>()))
    if (wrong.contains(old)) {
      Region body;
      IRMapping mapping;
      old.getFunctionBody().cloneInto(&body, mapping);
      now.getFunctionBody().takeBody(body);
    }

  Snapshot text;
  if (llvm::Error error = Snapshot{.isEarly = false, .ties = trial.input.ties}
                              .makeNext()
                              .moveInto(text))
    return error;
  if (llvm::Error error = streamToFile(text.path, [&](raw_ostream &stream) {
        (*after)->ir->print(stream, OpPrintingFlags()
                                        .printGenericOpForm()
                                        .enableDebugInfo()
                                        .printLargeElementsAttrWithHex(-1));
        // The printer misses the blobs of attributes that it knows only as
        // text.
        for (const DumpRef &side : {*before, *after})
          stream << StringRef(side->text).substr(side->text.rfind("\n{-#"));
        return llvm::Error::success();
      }))
    return error;
  mended.output = text;
  if (trial.input.isEarly)
    if (llvm::Error error =
            convert(text.path, trial.output).moveInto(mended.output))
      return error;
  checkWhole(mended, *before, *after);
  return mended;
}

void TrialRunner::discard(const Trial &trial) const {
  for (const auto &[step, result] : trial.steps)
    if (!result.keptIn.empty())
      (void)llvm::sys::fs::remove_directories(call.keepFolder + "/" +
                                              result.keptIn);
}

llvm::Error TrialRunner::report(const Trial &trial) {
  Stage::Tool tool = trial.stages.front().getTool();
  Flags flags = call.flags.only(kOfReports);
  if (tool == Stage::IreeCompile)
    llvm::append_range(flags, call.flags.only(kPhaseDumps));
  if (flags.empty() || trial.isPartlyUndone)
    return llvm::Error::success();
  llvm::append_range(flags, call.flags.only(kOfPrinting).without(kOfReports));
  llvm::append_range(flags, call.flags.only({"--mlir-disable-threading"}));
  Words words = getCommand(trial.stages, trial.input);
  for (StringRef flag : flags) {
    auto [name, passes] = flag.split('=');
    if (tool <= Stage::IreeOpt ||
        (name != "--mlir-print-ir-before" && name != "--mlir-print-ir-after")) {
      words.push_back(flag.str());
      continue;
    }
    // weir-opt does not know IREE's other passes.
    for (const Stage &stage : trial.stages)
      if (llvm::is_contained(llvm::split(passes, ','), stage.name))
        words.push_back((name + "=" + stage.name).str());
  }
  llvm::append_values(words, "-o", "/dev/null");
  return runInheriting(words);
}

} // namespace weir::driver
