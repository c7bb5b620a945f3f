// The module that is handed over is the very one whose steps were checked. Its
// weights are taken out for the Stream phase, which needs only their sizes.

#include "Driver/Outputs.h"
#include "Driver/Route.h"
#include "Pipeline/StepReport.h"
#include "Pipeline/Weights.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace weir::driver {

namespace {
class Compile {
public:
  Compile(const Call &call, Recipe learnt)
      : call(call), recipe(std::move(learnt)), runner(call, recipe) {}

  llvm::Error run() {
    Snapshot flow, light, stream;
    if (llvm::Error error = lowerToFlow().moveInto(flow))
      return error;
    if (llvm::Error error = removeWeights(flow).moveInto(light))
      return error;
    if (llvm::Error error = lowerToStream(light).moveInto(light))
      return error;
    llvm::errs() << undecided << report.summarise() << kNotChecked << '\n';
    if (call.isStrict && report.getVerdict() != Verdict::Proved)
      return llvm::make_error<NotProved>(
          "not every step is proved, as --weir-strict asks");
    if (llvm::Error error = restoreWeights(light).moveInto(stream))
      return error;
    if (llvm::Error error =
            llvm::joinErrors(keep(stream, "stream.mlir"),
                             writeStatistics(call, statistics.getPath())))
      return error;
    if (llvm::Error error = dumpStreamPhase(call, stream.path))
      return error;
    return finishCompile(call, stream.path);
  }

private:
  llvm::Expected<Snapshot> lowerToFlow() {
    Snapshot source{call.input};
    // A pipe can be read only once. The name of its copy would end up in the
    // output's locations.
    if (call.input == "-" || llvm::sys::fs::get_file_type(call.input) ==
                                 llvm::sys::fs::file_type::fifo_file) {
      if (llvm::Error error = Snapshot().makeNext().moveInto(source))
        return error;
      if (llvm::Error error = copyFile(call.input, source.path))
        return error;
      if (!freopen(std::exchange(source.path, "/dev/stdin").c_str(), "r",
                   stdin))
        return llvm::createFileError(call.input, llvm::errnoAsErrorCode());
    }
    if (call.from != "flow")
      return follow(
          findRoute(call, runner, listEarlyPhases(call.from), source));
    return runner.convert(source.path, source, recipe.devices);
  }

  llvm::Expected<Snapshot> removeWeights(const Snapshot &flow) {
    if (!call.keepFolder.empty())
      if (llvm::Error error = runInheriting(
              {call.ireeOpt, flow.path, "--mlir-print-op-generic",
               "--mlir-print-debuginfo", "-o", call.keepFolder + "/flow.mlir"}))
        return error;
    auto file = llvm::MemoryBuffer::getFile(flow.path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!file)
      return llvm::createFileError(flow.path, file.getError());
    bytecode = std::move(*file);
    TemporaryFile light;
    if (llvm::Error error = light.create())
      return error;
    if (llvm::Error error =
            streamToFile(light.getPath(), [&](raw_ostream &stream) {
              return takeWeights(bytecode->getBuffer(), stream)
                  .moveInto(weights);
            }))
      return error;
    if (llvm::Error error = makeMappable(light.getPath()))
      return error;
    return runner.convert(light.getPath(), {.isEarly = false});
  }

  llvm::Expected<Snapshot> lowerToStream(const Snapshot &flow) {
    if (llvm::Error error = statistics.create("txt"))
      return error;
    for (Stage &stage : recipe.stream)
      if (stage.name == kDumpStatistics)
        stage.options = getStatisticsOptions(call, statistics.getPath());
    return follow(findStreamRoute(call, runner, recipe.stream, flow));
  }

  llvm::Expected<Snapshot> restoreWeights(const Snapshot &light) {
    llvm::Expected<std::string> text = readFile(light.path);
    if (!text)
      return text.takeError();
    llvm::Expected<Snapshot> whole = light.makeNext();
    if (!whole)
      return whole;
    if (llvm::Error error = streamToFile(whole->path, [&](raw_ostream &stream) {
          writeWithWeights(*text, weights, stream);
          return llvm::Error::success();
        }))
      return error;
    return whole;
  }

  /// Tells what has happened on `route`, and gives the module at its end.
  llvm::Expected<Snapshot> follow(llvm::Expected<Route> route) {
    if (!route)
      return route.takeError();
    for (Trial &trial : route->trials)
      if (llvm::Error error =
              llvm::joinErrors(runner.report(trial), record(trial)))
        return error;
    for (const std::string &detour : route->detours)
      if (toldDetours.insert(detour).second)
        llvm::errs() << detour << '\n';
    if (!route->deadEnd)
      return route->module;
    Trial &last = *route->deadEnd;
    if (llvm::Error error = record(last))
      return error;
    if (!last.getRefuted())
      return llvm::createStringError(last.failure);
    llvm::errs() << report.explainFirstFault() << report.summarise() << '\n';
    return llvm::createStringError(
        formatv("{0}; --weir-keep=DIR keeps the files",
                last.stages.front().getTool() == Stage::Scheduler
                    ? "the schedule did not pass its check"
                    : last.getRefuted()->step.pass +
                          " is refuted, and the compile needs it"));
  }

  llvm::Error record(Trial &trial) {
    llvm::errs() << trial.messages;
    for (auto &[step, result] : trial.steps) {
      if (!result.keepError.empty())
        return llvm::createStringError("cannot keep a step: " +
                                       result.keepError);
      std::string line = report.add(step, result);
      if (result.verdict == Verdict::Unknown ||
          result.verdict == Verdict::Bounded)
        undecided += trial.input.isEarly
                         ? (StringRef(line).rtrim() + kEarlyNote + "\n").str()
                         : line;
    }
    if (trial.stages.front().getTool() != Stage::Scheduler)
      return llvm::Error::success();
    if (llvm::Error error = llvm::joinErrors(keep(trial.input, "before.mlir"),
                                             keep(trial.output, "after.mlir")))
      return error;
    if (!trial.isGood() ||
        trial.steps.front().result.verdict == Verdict::Proved ||
        call.allowsUnproved)
      return llvm::Error::success();
    llvm::errs() << undecided;
    return llvm::make_error<NotProved>(
        "the schedule is not proved; --weir-allow-unproved compiles it all the same");
  }

  llvm::Error keep(const Snapshot &module, StringRef name) const {
    return call.keepFolder.empty() || !llvm::sys::fs::exists(module.path)
               ? llvm::Error::success()
               : copyFile(module.path, call.keepFolder + "/" + name);
  }

  const Call &call;
  Recipe recipe;
  TrialRunner runner;
  StepReport report;
  /// A line for each step that is neither proved nor refuted.
  std::string undecided;
  llvm::StringSet<> toldDetours;
  TemporaryFile statistics;
  Buffer bytecode;
  Weights weights;
};
} // namespace

llvm::Error compile(const Call &call) {
  if (!call.keepFolder.empty())
    if (llvm::Error error = createFolder(call.keepFolder))
      return error;
  llvm::Expected<Recipe> recipe = learnRecipe(call);
  return recipe ? Compile(call, std::move(*recipe)).run() : recipe.takeError();
}

} // namespace weir::driver
