#include "Audit.h"
#include "Campaign.h"
#include "Findings.h"
#include "Support/Input.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"

using namespace weir;
using namespace weir::fuzz;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

static constexpr StringLiteral kOverview =
    R"(Generates stream programs, and fuzzes Weir with them.

Examples:
  weir-fuzz gen --seed 7 --ops 20           print one program
  weir-fuzz run campaign --time 600         fuzz the scheduler, with proofs on
  weir-fuzz replay campaign/findings/ID     run a finding again
  weir-fuzz audit --count 1000 --inject     measure the checker on injected faults

Targets: prove (the default), schedule, fold, parse, checker.
Exit status: 0 if nothing is found, 1 if something is, 2 for a wrong call.
)";

static cl::OptionCategory category("weir-fuzz options");
static cl::SubCommand gen("gen", "Print one generated program"),
    run("run", "Start or resume a campaign"),
    replay("replay", "Run findings or programs again"),
    audit("audit", "Measure the checker against the simulator");

template <typename T>
struct Flag : cl::opt<T> {
  template <typename... More>
  Flag(StringRef name, StringRef help, const More &...more)
      : cl::opt<T>(name, cl::desc(help), cl::cat(category), more...) {}
};
static Flag<uint64_t>
    seed("seed", "Decides the random choices. For run, 0 takes new ones",
         cl::sub(gen), cl::sub(run), cl::sub(audit));
static Flag<unsigned> ops("ops", "About how many steps a program has",
                          cl::init(30U), cl::sub(gen), cl::sub(audit));
static Flag<Profile> profile(
    "profile", "Which programs to generate", cl::sub(gen), cl::sub(audit),
    cl::values(clEnumValN(Profile::All, "all",
                          "everything that the scheduler handles"),
               clEnumValN(Profile::Iree, "iree",
                          "without what IREE's scheduler is never given"),
               clEnumValN(Profile::Folds, "folds",
                          "with the shapes that folds match")));
static Flag<std::string> targetName("target", "What to fuzz", cl::sub(run),
                                    cl::sub(replay));
static Flag<unsigned> seconds("time", "Seconds to fuzz for", cl::init(60U),
                              cl::sub(run));
static Flag<unsigned> jobs("jobs", "Processes to fuzz with", cl::init(1U),
                           cl::sub(run));
static cl::list<std::string>
    seedDirectories("seeds", cl::desc("A folder of programs to start from"),
                    cl::cat(category), cl::sub(run));
static Flag<unsigned> count("count", "Programs, or confirmed faults",
                            cl::init(1000U), cl::sub(audit));
static Flag<bool> injects("inject", "Put faults into the schedules",
                          cl::sub(audit));
static Flag<std::string> tool("tool", "Another opt tool to schedule with",
                              cl::sub(audit));
static Flag<std::string>
    keep("keep", "A folder for the pairs with an unexpected verdict",
         cl::sub(audit));
static cl::opt<std::string> directory(cl::Positional, cl::Required,
                                      cl::desc("<folder>"), cl::cat(category),
                                      cl::sub(run));
static cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<finding or file>..."),
                                   cl::cat(category), cl::sub(replay));

constexpr int kFound = 1, kWrongCall = 2;
static const llvm::ExitOnError orExit("weir-fuzz: error: ", kWrongCall);

static void require(bool condition, const Twine &message) {
  if (!condition)
    orExit(llvm::createStringError(message));
}

static const Target &getTarget(StringRef name) {
  const Target *target = findTarget(name.empty() ? "prove" : name);
  require(target, "there is no target '" + name + "'; see --help");
  return *target;
}

static int runFuzzing(const char *program) {
  const Target &target = getTarget(targetName);
  require(seconds > 0 && jobs > 0, "--time and --jobs must be at least 1");
  std::string self =
      fs::getMainExecutable(program, reinterpret_cast<void *>(&runFuzzing));
  std::string executable =
      (llvm::sys::path::parent_path(self) + "/weir-fuzz-" + target.name).str();
  require(fs::can_execute(executable),
          executable + " is missing; building it takes Clang");
  for (const std::string &folder : seedDirectories)
    require(fs::is_directory(folder), folder + " is not a folder");

  CampaignResult result =
      orExit(runCampaign({directory, &target, executable, seedDirectories,
                          seconds, jobs, static_cast<unsigned>(seed)}));
  llvm::outs() << formatv("{0} ({1}): {2} programs in {3:f0} s, {4:f0} a "
                          "second, {5} new findings\n",
                          target.name, target.description, result.programs,
                          result.seconds,
                          static_cast<double>(result.programs) / result.seconds,
                          result.newFindings.size());
  for (const std::string &folder : result.newFindings)
    llvm::outs() << "  " << folder << '\n';
  return result.newFindings.empty() ? 0 : kFound;
}

static int replayAll() {
  std::unique_ptr<MLIRContext> context = createContext();
  int status = 0;
  for (std::string path : paths) {
    std::string name = targetName;
    if (fs::is_directory(path)) {
      llvm::json::Object finding =
          orExit(readVersioned(path + "/finding.json"));
      name =
          name.empty() ? finding.getString("target").value_or("").str() : name;
      path += "/input.mlir";
    }
    const Target &target = getTarget(name);
    std::string text = orExit(readFile(path));
    if (!target.mutatesText) {
      llvm::SourceMgr sources;
      SourceMgrDiagnosticHandler diagnostics(sources, context.get());
      if (!parseModule(*context, text, path))
        return kWrongCall;
    }
    std::optional<Failure> failure =
        target.run(*context, text, [](ModuleOp) {});
    llvm::outs() << path << ": "
                 << (failure ? failure->kind + ": " + failure->message
                             : "passes")
                 << '\n';
    status = failure ? kFound : status;
  }
  return status;
}

static int runAuditing() {
  std::string program = tool;
  if (!tool.empty())
    program =
        orExit(llvm::errorOrToExpected(llvm::sys::findProgramByName(tool)));
  AuditResult result =
      orExit(runAudit({seed, count, ops, profile, injects, program, keep}));
  printAudit(llvm::outs(), result);
  return result.falseProofs ? kFound : 0;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerVersion();
  for (cl::SubCommand *command :
       {&cl::SubCommand::getTopLevel(), &gen, &run, &replay, &audit})
    cl::HideUnrelatedOptions(category, *command);
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return kWrongCall;
  if (gen) {
    llvm::outs() << generateProgram(makeProgramBytes(seed, ops), profile);
    return 0;
  }
  require(run || replay || audit, "give a command; see --help");
  return run ? runFuzzing(argv[0]) : replay ? replayAll() : runAuditing();
}
