#include "Functions/Functions.h"
#include "Memory/Cap.h"
#include "OptimalReport.h"
#include "Pipeline/StepPool.h"
#include "Pipeline/StepReport.h"
#include "Report/Graph.h"
#include "Report/Report.h"
#include "Simulator/Simulator.h"
#include "Support/Files.h"
#include "Support/Flag.h"
#include "Support/Input.h"
#include "Support/Limits.h"
#include "Support/Location.h"
#include "weir/Copies/Passes.h"
#include "weir/Scheduling/Passes.h"
#include "weir/Transforms/Passes.h"

#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace weir;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Proves that a schedule is right, or shows why it is not.

Examples:
  weir-verify in.mlir                     schedule it, and prove the result
  weir-verify before.mlir after.mlir      check any compiler's transformation
  weir-verify --log dump.log              check each pass in a before/after dump
  weir-verify a.mlir b.mlir --graph g.svg draw the schedule, with the fault in red

Exit status: 0 proved, 1 refuted, 2 bad input or call, 3 bounded or unknown.
)";

static cl::OptionCategory &category = getFlagCategory();
static cl::list<std::string> paths(cl::Positional,
                                   cl::desc("<in> | <before> <after>"),
                                   cl::cat(category));
static Flag<std::string>
    logPath("log", "Check the dumps around each pass in this file",
            cl::value_desc("file"));
static Flag<std::string> pipeline("pass-pipeline",
                                  "Run these passes instead of our scheduler");
static Flag<bool> printJSON("json", "Print one JSON object");
static Flag<bool> splitInput("split-input-file",
                             "Check the pieces between `// -----` lines");
static Flag<bool>
    expectScheduled("expect-scheduled",
                    "Device work outside an execute region is a fault "
                    "(the default where our scheduler runs)");
static cl::ValuesClass listTies() {
  return cl::values(
      clEnumValN(Ties::Value, "value", "a changed copy of its operand"),
      clEnumValN(Ties::Reference, "reference",
                 "its operand, written in place (the default)"));
}
static Flag<Ties> beforeTies("before-ties", "What a tied result is in BEFORE",
                             listTies(), cl::init(Ties::Reference));
static Flag<Ties> afterTies("after-ties", "What a tied result is in AFTER",
                            listTies(), cl::init(Ties::Reference));
static Flag<bool> wholePrograms(
    "whole-programs",
    "Private globals hold only what initializers and earlier calls leave there");
static Flag<double> timeout("timeout", "Seconds for each function",
                            cl::init(60.0));
static Flag<unsigned> unroll("unroll", "Trips to check where induction fails",
                             cl::init(3U));
static Flag<std::string> smtDirectory("emit-smt",
                                      "Write each solver query to this folder",
                                      cl::value_desc("dir"));
static Flag<std::string> graphPath("graph",
                                   "Draw the schedule to a .dot or .svg file",
                                   cl::value_desc("file"));
static Flag<bool> explain("explain",
                          "Say why each partition boundary, repeated op and "
                          "wait of our schedule exists");
static Flag<bool> optimal(
    "optimal",
    "Have Z3 find the fewest partitions and the lowest peak of memory for each small block, and print our gap");
static bool printStats = false;

constexpr int kRefuted = 1, kBadInput = 2, kUndecided = 3;

static LogicalResult complain(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "weir-verify") << message << '\n';
  return failure();
}

namespace {
class Driver {
public:
  LogicalResult run() {
    options.expectScheduled = expectScheduled;
    options.timeoutSeconds = timeout;
    options.unroll = unroll;
    options.beforeTies = beforeTies;
    options.afterTies = afterTies;
    options.areWholePrograms = wholePrograms;
    options.smtDirectory = smtDirectory;
    options.memoryCap = memory::getCap();
    if (!smtDirectory.empty())
      if (std::error_code error =
              llvm::sys::fs::create_directories(smtDirectory))
        return complain("cannot create " + smtDirectory + ": " +
                        error.message());
    if (failed(!logPath.empty()    ? checkLog()
               : paths.size() == 1 ? checkOurs()
                                   : checkPair()))
      return failure();
    if (report.functions.empty() && !steps)
      return complain("there is no function to check");
    if (!graphPath.empty())
      if (llvm::Error error = graph.write(graphPath))
        return complain("cannot write the graph: " +
                        llvm::toString(std::move(error)));
    addSummary();
    if (llvm::Error error = writeFile("-", printed))
      return complain("cannot write the report to standard output: " +
                      llvm::errorToErrorCode(std::move(error)).message());
    return success();
  }

  Verdict getVerdict() const {
    return steps ? steps->getVerdict() : report.getVerdict();
  }

private:
  struct Source {
    StringRef name, text;
  };

  FailureOr<Source> read(StringRef path) {
    Buffer buffer = readInput(path);
    if (!buffer)
      return failure();
    Source source{buffer->getBufferIdentifier(), buffer->getBuffer()};
    sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
    return source;
  }

  static std::vector<Excerpt> getPieces(const Source &source) {
    return splitInput ? splitAtMarkers(source.text)
                      : std::vector<Excerpt>{{source.text}};
  }

  OwningOpRef<ModuleOp> parse(const Source &source, Excerpt piece,
                              Verification verification = Verification::Full) {
    return parseModule(*context, piece.text, source.name, verification,
                       piece.firstLine);
  }

  LogicalResult checkOurs() {
    FailureOr<Source> source = read(paths[0]);
    if (failed(source))
      return failure();
    PassManager passes(context.get());
    // Broken output is for the checker to explain.
    passes.enableVerifier(false);
    if (pipeline.empty() && !explain)
      buildSchedulingPipeline(passes);
    else if (failed(parsePassPipeline(
                 explain ? "iree-stream-schedule-execution{explain},iree-"
                           "stream-schedule-concurrency"
                         : stripAnchor(pipeline),
                 passes)))
      return failure();
    if (!expectScheduled.getNumOccurrences())
      options.expectScheduled =
          pipeline.empty() ||
          StringRef(pipeline).contains("schedule-execution");
    for (Excerpt piece : getPieces(*source)) {
      OwningOpRef<ModuleOp> before = parse(*source, piece);
      if (!before)
        return failure();
      OwningOpRef<ModuleOp> after = before->clone();
      if (failed(runAndExplain(passes, *after)) ||
          (optimal && failed(addOptima(*before))) ||
          failed(check(*before, *after, {})))
        return failure();
    }
    return success();
  }

  LogicalResult runAndExplain(PassManager &passes, ModuleOp module) {
    ScopedDiagnosticHandler collect(context.get(), [&](Diagnostic &remark) {
      if (!explain || remark.getSeverity() != DiagnosticSeverity::Remark)
        return failure();
      std::string message = remark.str(),
                  place = formatLocation(remark.getLocation());
      text << place << ": " << message << '\n';
      llvm::json::Array dependences;
      for (Diagnostic &note : remark.getNotes()) {
        std::string line =
            formatLocation(note.getLocation()) + ": " + note.str();
        text << "  " << line << '\n';
        dependences.push_back(toJSONText(line));
      }
      auto [kind, reason] = StringRef(message).split(": ");
      explanations.push_back(
          llvm::json::Object{{"kind", kind.str()},
                             {"location", toJSONText(place)},
                             {"message", toJSONText(reason)},
                             {"dependences", std::move(dependences)}});
      return success();
    });
    return passes.run(module);
  }

  LogicalResult addOptima(ModuleOp module) {
    OwningOpRef<ModuleOp> copy = module.clone();
    for (auto &[name, function] : getFunctions(*copy)) {
      FailureOr<std::vector<BlockOptimum>> blocks =
          findOptima(function, timeout);
      if (failed(blocks))
        return failure();
      for (const BlockOptimum &block : *blocks) {
        printOptimum(text, block);
        llvm::json::Object object = toJSON(block);
        object["function"] = toJSONText(name);
        optima.push_back(std::move(object));
      }
    }
    return success();
  }

  LogicalResult checkPair() {
    FailureOr<Source> first = read(paths[0]), second = read(paths[1]);
    if (failed(first) || failed(second))
      return failure();
    std::vector<Excerpt> befores = getPieces(*first),
                         afters = getPieces(*second);
    if (befores.size() != afters.size())
      return complain(formatv("{0} has {1} pieces, but {2} has {3}", paths[0],
                              befores.size(), paths[1], afters.size()));
    ReplayFiles files;
    if (befores.size() == 1 && !llvm::is_contained(paths, "-"))
      files = {paths[0], paths[1]};
    for (auto [beforePiece, afterPiece] : llvm::zip_equal(befores, afters)) {
      OwningOpRef<ModuleOp> before = parse(*first, beforePiece);
      OwningOpRef<ModuleOp> after =
          parse(*second, afterPiece, Verification::None);
      if (!before || !after || failed(check(*before, *after, files)))
        return failure();
    }
    return success();
  }

  LogicalResult checkLog() {
    Buffer log = readLog(logPath);
    if (!log)
      return failure();
    StepOptions settings{.verify = options,
                         .logName = log->getBufferIdentifier().str()};
    if (beforeTies.getNumOccurrences())
      settings.beforeTies = beforeTies;
    if (afterTies.getNumOccurrences())
      settings.afterTies = afterTies;
    // These need the IR, or count their files, in one process.
    bool staysHere = !graphPath.empty() || !smtDirectory.empty();
    settings.makeInspector = std::bind_front(&Driver::makeInspector, this);
    bool hasProgram = false;
    std::string firstLoss;
    StepPool pool(
        *context, settings,
        staysHere ? 0 : llvm::hardware_concurrency().compute_thread_count(),
        /*secondsPerStep=*/0, [&](const PassStep &step, StepResult &result) {
          std::string line = steps->add(step, result);
          if (result.text.empty() && !line.empty())
            text << logPath << ':' << step.line << ": " << line;
          if (firstLoss.empty() && result.verdict)
            firstLoss = line;
          text << result.text;
          hasProgram |= !result.functions.empty();
          for (const llvm::json::Value &object : result.functions)
            objects.push_back(object);
          if (!result.faults.empty() && firstWrongPass.empty())
            firstWrongPass = step.banner;
        });
    steps.emplace();
    findSteps(log->getBuffer(),
              [&](PassStep step) { pool.add(std::move(step)); });
    pool.finish();
    if (hasProgram)
      return success();
    llvm::errs() << firstLoss;
    return complain(
        logPath + " has no pair of dumps that can be checked; make it with "
                  "--mlir-print-ir-before=PASS and --mlir-print-ir-after=PASS");
  }

  LogicalResult check(ModuleOp before, ModuleOp after,
                      const ReplayFiles &files) {
    FailureOr<Report> part = verifyTransformation(before, after, options);
    if (failed(part))
      return failure();
    // The other pieces must not speak for this one.
    if (splitInput && part->functions.empty() &&
        !OperationEquivalence::isEquivalentTo(
            before, after, OperationEquivalence::IgnoreLocations)) {
      FunctionReport &entry = part->functions.emplace_back(
          FunctionReport{"module", Verdict::Unknown});
      entry.reason = "a piece without functions has changed, at " +
                     formatLocation(before.getBody()->empty()
                                        ? before.getLoc()
                                        : before.getBody()->front().getLoc());
    }
    Inspector inspect = makeInspector(before, after);
    for (FunctionReport &function : part->functions) {
      llvm::json::Object object = toJSON(function, files);
      printReport(text, function, files);
      inspect(function, object, text);
      objects.push_back(std::move(object));
      report.functions.push_back(std::move(function));
    }
    return success();
  }

  Inspector makeInspector(ModuleOp before, ModuleOp after) {
    return [this, inputs = getFunctions(before),
            outputs = getFunctions(after, before)](
               const FunctionReport &function, llvm::json::Object &object,
               raw_ostream &stream) {
      FunctionOpInterface output = outputs.lookup(function.name);
      if (output && !graphPath.empty())
        graph.add(output, function);
      if (output && printStats && llvm::is_contained(function.checked, "race"))
        addStats(inputs.lookup(function.name), output, object, stream);
    };
  }

  static void addStats(FunctionOpInterface before, FunctionOpInterface after,
                       llvm::json::Object &object, raw_ostream &text) {
    constexpr unsigned kSeeds = 16;
    sim::Inputs inputs;
    sim::Outcome outcome;
    for (; inputs.seed < kSeeds; ++inputs.seed)
      if (outcome = sim::run(after, inputs, before);
          outcome.inconclusive.empty())
        break;
    if (!outcome.inconclusive.empty()) {
      text << "  no stats: " << outcome.inconclusive << '\n';
      return;
    }
    const sim::Cost &cost = outcome.cost;
    text << formatv(
        "  partitions: {0} (lower bound {1}), host waits: {2} ({3} needless), "
        "critical path: {4}, peak live bytes: {5}, with seed {6}\n",
        cost.partitions, cost.partitionLowerBound, cost.hostWaits,
        cost.needlessWaits, cost.criticalPath, cost.peakLiveBytes, inputs.seed);
    object["stats"] =
        llvm::json::Object{{"partitions", cost.partitions},
                           {"partition_lower_bound", cost.partitionLowerBound},
                           {"host_waits", cost.hostWaits},
                           {"needless_waits", cost.needlessWaits},
                           {"critical_path", cost.criticalPath},
                           {"peak_live_bytes", cost.peakLiveBytes},
                           {"seed", inputs.seed}};
  }

  void addSummary() {
    if (!printJSON) {
      if (steps)
        text << steps->explainFirstFault(firstWrongPass);
      text << toString(getVerdict()) << '\n';
      return;
    }
    llvm::json::Object object{{"version", 1},
                              {"verdict", toString(getVerdict())},
                              {"functions", std::move(objects)}};
    if (explain)
      object["explanations"] = std::move(explanations);
    if (optimal)
      object["optimal"] = std::move(optima);
    if (steps)
      steps->addTo(object);
    if (!firstWrongPass.empty())
      object["first_wrong_pass"] = toJSONText(firstWrongPass);
    printed = formatv("{0:2}\n", llvm::json::Value(std::move(object)));
  }

  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics{sources, context.get()};
  VerifyOptions options;
  Report report;
  /// Stands in for `report` with a log.
  std::optional<StepReport> steps;
  llvm::json::Array objects, explanations, optima;
  std::string printed, firstWrongPass;
  llvm::raw_string_ostream text{printed};
  ScheduleGraph graph;
};
} // namespace

static LogicalResult checkCall() {
  if (logPath.empty() ? paths.empty() || paths.size() > 2 : !paths.empty())
    return complain("give one file, two files, or --log FILE; see --help");
  if (!pipeline.empty() && paths.size() != 1)
    return complain("--pass-pipeline goes with one file");
  if ((explain || optimal) && (paths.size() != 1 || !pipeline.empty()))
    return complain("--explain and --optimal are about our scheduler: give one "
                    "file, and no --pass-pipeline");
  if (memory::getCap() && !logPath.empty())
    return complain("--weir-memory-cap is about one schedule: give one file or "
                    "two, and no --log");
  if (llvm::count(paths, "-") > 1)
    return complain("only one file can be standard input");
  if (!(timeout >= 0))
    return complain("--timeout cannot be negative");
  return success();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  // A closed pipe, or a limit on file size, is then a failed write like any
  // other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  registerTransformsPasses();
  registerCopyPasses();
  registerSchedulingPasses();
  registerRegionPasses();
  registerVersion();
  registerLimitFlags(category);
  // LLVM has a flag of this name, for its own counters.
  cl::getRegisteredOptions().lookup("stats")->removeArgument();
  cl::opt<bool, true> stats(
      "stats",
      cl::desc("Print the cost of each schedule, from a simulated run"),
      cl::location(printStats), cl::cat(category));
  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()) ||
      failed(checkCall()))
    return kBadInput;
  return runWithDeepStack([] {
    Driver driver;
    if (failed(driver.run()))
      return kBadInput;
    Verdict verdict = driver.getVerdict();
    return verdict == Verdict::Proved    ? 0
           : verdict == Verdict::Refuted ? kRefuted
                                         : kUndecided;
  });
}
