#include "Conventions/Conventions.h"
#include "Functions/Functions.h"
#include "Simulator/Simulator.h"
#include "Support/Input.h"
#include "Support/Limits.h"
#include "Support/Location.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace weir;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Runs a stream program on real bytes, and prints its results, one a line.

Examples:
  weir-run in.mlir
  weir-run in.mlir --entry step --arg _ --arg 3 --global position=7 --seed 5
  weir-run after.mlir --against before.mlir --alias @cache=0
  weir-run after.mlir --against before.mlir --earlier-calls 2
  weir-run model.mlir --initialize --arg 2x2xi32=1,2,3,4 --whole
  weir-opt in.mlir --iree-stream-schedule-execution | weir-run - --stats

Exit status: 0 clean, 1 a fault, 2 unreadable input or a wrong call,
3 inconclusive.
)";

namespace {
enum Status : uint8_t { Clean, Faulty, WrongCall, Inconclusive };

struct Flags {
  cl::OptionCategory category{"weir-run options"};
  cl::opt<std::string> path{cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(category)};
  cl::opt<std::string> entry{
      "entry", cl::value_desc("NAME"), cl::cat(category),
      cl::desc("The function to run, or initializer#N (default: main, or the "
               "only one)")};
  cl::list<std::string> arguments{
      "arg", cl::value_desc("VALUE"), cl::cat(category),
      cl::desc("The next argument; _ leaves it to the seed")};
  cl::list<std::string> globals{"global", cl::value_desc("NAME=VALUE"),
                                cl::cat(category),
                                cl::desc("The initial value of a global")};
  cl::list<std::string> aliases{
      "alias", cl::value_desc("A=B"), cl::cat(category),
      cl::desc("Start two of @global or argument position as one storage")};
  cl::opt<uint64_t> seed{
      "seed", cl::value_desc("N"), cl::cat(category),
      cl::desc("Decides the other inputs and the interleaving (default: 0)")};
  cl::opt<std::string> against{
      "against", cl::value_desc("BEFORE"), cl::cat(category),
      cl::desc("Check that FILE keeps the behaviour of this program")};
  cl::ValuesClass ties = cl::values(
      clEnumValN(Ties::Reference, "reference", "a write in place (default)"),
      clEnumValN(Ties::Value, "value", "a changed copy"));
  cl::opt<Ties> beforeTies{"before-ties", ties, cl::cat(category),
                           cl::desc("What a tied result is in BEFORE")};
  cl::opt<Ties> afterTies{"after-ties", ties, cl::cat(category),
                          cl::desc("What a tied result is in FILE")};
  cl::opt<uint64_t> maxSteps{"max-steps", cl::value_desc("N"),
                             cl::cat(category),
                             cl::init(sim::Inputs().maxSteps),
                             cl::desc("Give up after this many ops")};
  cl::opt<bool> initialize{
      "initialize", cl::cat(category),
      cl::desc("Start from the globals' initial values and the initializers")};
  cl::opt<bool> hidePrivateGlobals{
      "hide-private-globals", cl::cat(category),
      cl::desc("Initialize, and compare only what is seen from outside")};
  cl::opt<unsigned> earlierCalls{
      "earlier-calls", cl::value_desc("N"), cl::cat(category),
      cl::desc("First make N calls of public functions, chosen by the seed; "
               "implies --hide-private-globals")};
  cl::opt<uint64_t> memoryCap{
      "weir-memory-cap", cl::value_desc("N"), cl::cat(category),
      cl::desc(
          "Look for an interleaving of FILE with more than N transient bytes live on one device")};
  cl::opt<bool> largest{
      "largest", cl::cat(category),
      cl::desc(
          "Make integer arguments and extents as large as util.assume.int allows")};
  cl::opt<bool> commonForm{
      "common-form", cl::cat(category),
      cl::desc("First give FILE and BEFORE the same kernel arguments and "
               "globals, as weir-verify does")};
  cl::opt<bool> whole{
      "whole", cl::cat(category),
      cl::desc("Print results in full, and buffer views as their elements")};
  cl::opt<bool> stats{"stats", cl::cat(category),
                      cl::desc("Print cost figures to standard error")};
};

} // namespace

static raw_ostream &error() { return llvm::WithColor::error(); }

static OwningOpRef<ModuleOp> load(MLIRContext &context, StringRef path) {
  Buffer input = readInput(path);
  if (!input)
    return nullptr;

  ScopedDiagnosticHandler handler(&context, [](Diagnostic &diagnostic) {
    llvm::WithColor::error(llvm::errs(),
                           formatLocation(diagnostic.getLocation()))
        << diagnostic << '\n';
    if (std::optional<StringRef> advice = getSyntaxAdvice(diagnostic))
      llvm::WithColor::note() << *advice << '\n';
  });
  return parseModule(context, input->getBuffer(),
                     path == "-" ? "<stdin>" : path);
}

static std::string chooseEntry(const NamedFunctions &entries) {
  SmallVector<std::string> named, exported;
  for (auto [name, function] : entries) {
    if (name == "main" || entries.size() == 1)
      return name;
    if (StringRef(name).contains("initializer#"))
      continue;
    named.push_back(name);
    if (function.isPublic())
      exported.push_back(name);
  }
  if (exported.size() == 1)
    return exported.front();
  return named.size() == 1 ? named.front() : "";
}

/// If `name` is empty, sets it to that of the default entry.
static FunctionOpInterface findEntry(const NamedFunctions &entries,
                                     StringRef path, std::string &name) {
  if (name.empty())
    name = chooseEntry(entries);
  if (FunctionOpInterface function = entries.lookup(name))
    return function;
  std::string choices = llvm::join(llvm::make_first_range(entries), ", ");
  if (entries.empty())
    error() << path << " has no function with a body\n";
  else if (name.empty())
    error() << path
            << " has several functions; choose one with --entry: " << choices
            << '\n';
  else
    error() << path << " has no function '" << name
            << "' with a body; it has: " << choices << '\n';
  return {};
}

static bool hasPairs(const cl::list<std::string> &flag) {
  for (StringRef text : flag) {
    if (auto [left, right] = text.split('='); left.empty() || right.empty()) {
      error() << "--" << flag.ArgStr << " takes " << flag.ValueStr << ", not '"
              << text << "'\n";
      return false;
    }
  }
  return true;
}

static std::optional<sim::Inputs> collectInputs(const Flags &flags) {
  sim::Inputs inputs;
  inputs.seed = flags.seed;
  inputs.maxSteps = flags.maxSteps;
  inputs.runsInitializers = flags.initialize;
  inputs.hidesPrivateGlobals = flags.hidePrivateGlobals;
  inputs.earlierCalls = flags.earlierCalls;
  if (flags.memoryCap.getNumOccurrences())
    inputs.memoryCap = flags.memoryCap.getValue();
  inputs.prefersLargest = flags.largest;
  inputs.printsWholeResults = flags.whole;
  inputs.beforeTies = flags.beforeTies;
  inputs.afterTies = flags.afterTies;
  inputs.arguments.assign(flags.arguments.begin(), flags.arguments.end());
  if (!hasPairs(flags.globals) || !hasPairs(flags.aliases))
    return std::nullopt;
  for (StringRef text : flags.globals)
    inputs.globals[text.split('=').first.ltrim('@').str()] =
        text.split('=').second;
  for (StringRef text : flags.aliases)
    inputs.aliases.emplace_back(text.split('='));
  return inputs;
}

static void printCost(const sim::Cost &cost) {
  llvm::errs() << "partitions: " << cost.partitions
               << "\npartition lower bound: " << cost.partitionLowerBound
               << "\nhost waits: " << cost.hostWaits
               << "\nneedless waits: " << cost.needlessWaits
               << "\ncritical path: " << cost.criticalPath
               << "\npeak live bytes: " << cost.peakLiveBytes << '\n';
}

static Status report(ArrayRef<sim::Fault> faults, StringRef inconclusive) {
  for (const sim::Fault &fault : faults) {
    error() << fault.kind << ": " << fault.message << '\n';
    for (Operation *op : fault.ops)
      llvm::errs() << "  " << formatLocation(op->getLoc()) << ": "
                   << op->getName() << '\n';
  }
  if (!faults.empty())
    return Faulty;
  if (inconclusive.empty())
    return Clean;
  llvm::errs() << "inconclusive: " << inconclusive << '\n';
  if (inconclusive.split(" (earlier calls").first.ends_with(" steps"))
    llvm::WithColor::note() << "--max-steps raises the limit\n";
  return Inconclusive;
}

static Status runProgram(const Flags &flags) {
  std::optional<sim::Inputs> inputs = collectInputs(flags);
  if (!inputs)
    return WrongCall;
  if (flags.path == "-" && flags.against == "-") {
    error() << "only one of FILE and BEFORE can be standard input\n";
    return WrongCall;
  }

  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> modules[2];
  if ((!flags.against.empty() &&
       !(modules[1] = load(*context, flags.against))) ||
      !(modules[0] = load(*context, flags.path)))
    return WrongCall;
  if (std::optional<CommonForm> form =
          flags.commonForm && modules[1]
              ? findCommonForm(*modules[1], *modules[0],
                               {.areWholePrograms = inputs->runsInitializers})
              : std::nullopt) {
    if (!form->obstacle.empty())
      return report({}, form->obstacle);
    modules[0] = std::move(form->after);
    modules[1] = std::move(form->before);
  }
  std::string entry = StringRef(flags.entry).ltrim('@').str();
  FunctionOpInterface function =
                          findEntry(getFunctions(*modules[0], *modules[1]),
                                    flags.path, entry),
                      before;
  if (!function ||
      (modules[1] &&
       !(before = findEntry(getFunctions(*modules[1]), flags.against, entry))))
    return WrongCall;
  if (std::string problem =
          sim::checkInputs(before ? before : function, *inputs);
      !problem.empty()) {
    llvm::WithColor::error(llvm::errs(), formatLocation(function.getLoc()))
        << problem << '\n';
    return WrongCall;
  }

  sim::Outcome outcome = sim::run(function, *inputs, before);
  for (const std::string &result : outcome.results)
    llvm::outs() << result << '\n';
  llvm::outs().flush();
  if (flags.stats && outcome.inconclusive.empty())
    printCost(outcome.cost);
  if (!before)
    return report(outcome.faults, outcome.inconclusive);
  sim::Comparison comparison = sim::compare(before, function, *inputs);
  // BEFORE does not excuse this one.
  for (const sim::Fault &fault : outcome.faults)
    if (fault.cause == sim::Cause::OverCap)
      comparison.faults.push_back(fault);
  return report(comparison.faults, comparison.inconclusive);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  // LLVM has a flag of this name for its own counters.
  if (cl::Option *stats = cl::getRegisteredOptions().lookup("stats"))
    stats->removeArgument();
  Flags flags;
  registerVersion();
  registerLimitFlags(flags.category);
  cl::HideUnrelatedOptions(flags.category);
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return WrongCall;
  return runWithDeepStack([&] { return runProgram(flags); });
}
