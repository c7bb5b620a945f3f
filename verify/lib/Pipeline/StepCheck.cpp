#include "Pipeline/StepCheck.h"
#include "Functions/Functions.h"
#include "Pipeline/Assembly.h"
#include "Pipeline/Weights.h"
#include "Report/Diff.h"
#include "Report/Graph.h"
#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/FirstError.h"
#include "Support/Limits.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"

namespace weir {

static constexpr double kLongestSeconds = 1e6;

static void parse(MLIRContext &context, Dump &dump, StringRef logName) {
  if (dump.ir || dump.error)
    return;
  FirstError error(context);
  std::optional<std::string> packed = packBooleans(dump.text);
  if (!dump.isWhole)
    dump.error = formatv("{0}:{1}: the dump is cut short", logName, dump.line);
  else if (std::optional<DeepNesting> deep = checkNesting(dump.text))
    dump.error = formatv("{0}:{1}:{2}: {3}", logName, dump.line + deep->line,
                         deep->column, deep->message);
  else if (dump.ir = parseModule(context, packed ? *packed : dump.text, logName,
                                 Verification::None, dump.line + 1);
           !dump.ir)
    dump.error = error.explanation;
}

static std::optional<std::string> parseAll(MLIRContext &context,
                                           const PassStep &step,
                                           const StepOptions &options) {
  for (const DumpedProgram *program : {&step.before, &step.after}) {
    auto dumps = llvm::to_vector(llvm::make_second_range(program->functions));
    if (program->module)
      dumps.push_back(program->module);
    for (const DumpRef &dump : dumps)
      if (parse(context, *dump, options.logName); dump->error)
        return "a dump cannot be read: " + *dump->error;
  }
  return std::nullopt;
}

std::optional<std::string> parseStep(MLIRContext &context, PassStep &step,
                                     const StepOptions &options) {
  std::optional<std::string> error = parseAll(context, step, options);
  if (!error || step.function.empty())
    return error;
  for (DumpedProgram *program : {&step.before, &step.after}) {
    DumpRef own = program->find(step.function);
    if (own->subject != Dump::Function)
      return error;
    *program = {nullptr, {{step.function, own}}};
  }
  step.isWholeProgram = false;
  return parseAll(context, step, options);
}

/// Many ops have the location of one line of the model. This gives each its
/// own, which leads back to the op.
static void tagOps(ModuleOp module) {
  module.walk([](Operation *op) {
    op->setLoc(OpaqueLoc::get<Operation *>(op, op->getLoc()));
  });
}

static FaultyOp describeOp(const FaultStep &step, ModuleOp after) {
  constexpr size_t kLongestText = 400;
  FaultyOp described{.name = step.text};
  if (auto place = step.location->findInstanceOf<FileLineColLoc>()) {
    described.file = place.getFilename().str();
    described.line = place.getLine();
    described.column = place.getColumn();
  }
  if (auto *op =
          OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(step.location)) {
    llvm::raw_string_ostream stream(described.text);
    op->print(stream,
              OpPrintingFlags().skipRegions().elideLargeElementsAttrs());
    if (described.text.size() > kLongestText)
      described.text.replace(kLongestText, std::string::npos, "...");
    described.isAfter = after->isAncestor(op);
  }
  return described;
}

static llvm::Error keep(const std::string &folder, ModuleOp before,
                        ModuleOp after, const VerifyOptions &options) {
  if (llvm::Error error = createFolder(folder))
    return error;
  auto write = [&](StringRef name, ModuleOp module) {
    return streamToFile(folder + "/" + name, [&](raw_ostream &stream) {
      module.print(stream, OpPrintingFlags().enableDebugInfo());
      return llvm::Error::success();
    });
  };
  auto spell = [](Ties ties) {
    return ties == Ties::Value ? "value" : "reference";
  };
  return llvm::joinErrors(
      llvm::joinErrors(write("before.mlir", before),
                       write("after.mlir", after)),
      writeFile(folder + "/command",
                formatv("weir-verify before.mlir after.mlir --before-ties={0} "
                        "--after-ties={1}{2}\n",
                        spell(options.beforeTies), spell(options.afterTies),
                        options.areWholePrograms ? " --whole-programs" : "")
                    .str()));
}

static void illustrate(const FunctionReport &function, ModuleOp before,
                       ModuleOp after, StepResult &result) {
  auto print = [](Operation *op) {
    return llvm::to_string(
        OpWithFlags(op, OpPrintingFlags().elideLargeElementsAttrs()));
  };
  Operation *old = getFunctions(before).lookup(function.name),
            *now = getFunctions(after, before).lookup(function.name);
  if (old && now)
    result.diff = diffPrograms(print(old), print(now));
  // The change is then in a callee, a global or a kernel.
  if (result.diff.empty())
    result.diff = diffPrograms(print(before), print(after));
  if (!now)
    return;
  ScheduleGraph graph;
  graph.addPair(old, now, function, /*isCutDown=*/true);
  result.graph = graph.toDOT();
}

static StepResult summarise(const Report &report, const PassStep &step,
                            ModuleOp before, ModuleOp after,
                            const StepOptions &options) {
  StepResult result{report.getVerdict()};
  llvm::raw_string_ostream text(result.text);
  Inspector inspect =
      options.makeInspector ? options.makeInspector(before, after) : nullptr;
  for (const FunctionReport &function : report.functions) {
    llvm::json::Object object = toJSON(function, {});
    object["pass"] = toJSONText(step.banner);
    text << step.banner << ": ";
    printReport(text, function, {});
    if (inspect)
      inspect(function, object, text);
    result.functions.push_back(std::move(object));
    if (function.verdict == result.verdict && result.reason.empty() &&
        function.verdict != Verdict::Refuted && !function.reason.empty())
      result.reason = step.function.empty()
                          ? "@" + function.name + ": " + function.reason
                          : function.reason;
    result.hasFaultyInput |= function.verdict != Verdict::Proved &&
                             function.input != InputState::Faultless;
    if (options.illustratesFaults && result.faults.empty() &&
        !function.faults.empty())
      illustrate(function, before, after, result);
    for (const Fault &fault : function.faults) {
      result.faults.push_back({function.name,
                               fault.kind,
                               fault.message,
                               fault.replayFlags,
                               {},
                               fault.cause});
      for (const FaultStep &one : fault.steps)
        result.faults.back().ops.push_back(describeOp(one, after));
    }
  }
  return result;
}

static StepResult check(const PassStep &step, ModuleOp before, ModuleOp after,
                        const VerifyOptions &settings,
                        const StepOptions &options) {
  FirstError error(*before.getContext());
  if (failed(mlir::verify(before)))
    return makeUnknownStep("what the pass was given is not valid: " +
                           error.explanation);
  FailureOr<Report> report = verifyTransformation(before, after, settings);
  if (failed(report))
    return makeUnknownStep("what the pass made is not valid: " +
                           error.explanation);
  if (report->functions.empty())
    return haveSameOps(before, after)
               ? StepResult{.verdict = Verdict::Proved, .isUnchanged = true}
               : makeUnknownStep(
                     "it changes a module without a function to check");
  return summarise(*report, step, before, after, options);
}

StepResult checkStep(const PassStep &step, unsigned number,
                     const StepOptions &options) {
  llvm::Expected<OwningOpRef<ModuleOp>> first = assemble(step.before);
  if (!first)
    return makeUnknownStep(llvm::toString(first.takeError()));
  llvm::Expected<OwningOpRef<ModuleOp>> second = assemble(step.after);
  if (!second)
    return makeUnknownStep(llvm::toString(second.takeError()));
  ModuleOp before = **first, after = **second;
  if (step.takesKernels)
    takeKernels(before, after);

  VerifyOptions settings = options.verify;
  settings.beforeTies = options.beforeTies.value_or(step.beforeTies);
  settings.afterTies = options.afterTies.value_or(step.afterTies);
  settings.areWholePrograms = step.isWholeProgram;
  if (options.isTimeoutForStep)
    settings.deadline =
        std::chrono::steady_clock::now() +
        std::chrono::milliseconds(static_cast<int64_t>(
            std::min(settings.timeoutSeconds, kLongestSeconds) * 1e3));
  settings.expectScheduled &=
      StringRef(step.banner).contains("ScheduleExecution");
  bool isUnchanged =
      settings.beforeTies == settings.afterTies && haveSameOps(before, after);
  if (isUnchanged && !step.isPair)
    return {.verdict = Verdict::Proved, .isUnchanged = true};
  // The other functions are the same on both sides, or have other ties.
  if (!step.function.empty() &&
      (!step.after.functions.empty() || step.beforeTies != step.afterTies))
    settings.onlyWithin = findDumpedFunction(after, step.function);
  bool areWeightsKnown =
      !options.locatesWeights || nameElidedWeights(before, after);
  tagOps(before);
  tagOps(after);

  StepResult result = check(step, before, after, settings, options);
  // What a private function does counts only where it is called.
  if (auto function =
          dyn_cast_if_present<FunctionOpInterface>(settings.onlyWithin);
      function && result.verdict != Verdict::Proved && step.isWholeProgram &&
      settings.beforeTies == settings.afterTies &&
      FunctionUses().isOnlyCalled(function)) {
    settings.onlyWithin = nullptr;
    result = check(step, before, after, settings, options);
  }
  if (result.verdict == Verdict::Refuted &&
      (!areWeightsKnown || mayHaveRepackedWeights(before, after)))
    result = makeUnknownStep(
        "its large constants are not the same ones on both sides, and their bytes are not dumped");
  result.isUnchanged |= isUnchanged && result.verdict == Verdict::Proved;
  if (result.verdict != Verdict::Proved && !options.keepDirectory.empty()) {
    result.keptIn = formatv("{0:D3}-{1}", number, step.pass);
    result.keepError = llvm::toString(keep(
        options.keepDirectory + "/" + result.keptIn, before, after, settings));
  }
  return result;
}

} // namespace weir
