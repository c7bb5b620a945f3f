#include "Audit/Audit.h"
#include "Audit/MutationAudit.h"
#include "Campaign/Campaign.h"
#include "Campaign/Findings.h"
#include "Campaign/Issue.h"
#include "Campaign/Page.h"
#include "Campaign/Regressions.h"
#include "Compiler/Tool.h"
#include "CompilerFlags.h"
#include "Support/Input.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace weir;
using namespace weir::fuzz;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

static constexpr StringLiteral kOverview =
    R"(Generates programs, and fuzzes Weir or another compiler with them.

Examples:
  weir-fuzz gen --seed 7 --ops 20           print one program
  weir-fuzz run campaign --time 600         fuzz the scheduler, with proofs on
  weir-fuzz run campaign --tool iree-opt    fuzz IREE's scheduler
  weir-fuzz run campaign --target compile   fuzz whole compiles of iree-compile
  weir-fuzz run campaign --pass NAME        fuzz one Stream pass of iree-opt
  weir-fuzz issue campaign/findings/ID      print a report for a maintainer
  weir-fuzz report campaign                 write campaign/report.html
  weir-fuzz replay campaign/findings/ID     run a finding again
  weir-fuzz promote campaign/findings/ID    file it under regressions/
  weir-fuzz audit --count 1000 --inject     measure the checker on injected faults
  weir-fuzz audit --mutate --level cmd      measure it on mutants of programs

Targets: prove (the default), schedule, copies, fold, motion, loops, memoize, parse,
checker, compile, pass.
Exit status: 0 if nothing is found, 1 if something is, 2 for a wrong call
or if the tool could not be tested.
)";

static cl::SubCommand genCommand("gen", "Print one generated program"),
    runCommand("run", "Start or resume a campaign"),
    reportCommand("report", "Write the HTML report of a campaign"),
    replayCommand("replay", "Run findings, regressions or programs again"),
    issueCommand("issue", "Print a report of a finding, for a maintainer"),
    promoteCommand("promote", "Make a finding a regression test"),
    auditCommand("audit", "Measure the checker against the simulator");
static const cl::sub forGen(genCommand), forRun(runCommand),
    forReport(reportCommand), forReplay(replayCommand), forIssue(issueCommand),
    forPromote(promoteCommand), forAudit(auditCommand);

static Flag<uint64_t>
    seed("seed", "Decides the random choices. For run, 0 takes new ones",
         forGen, forRun, forAudit);
static Flag<unsigned> ops("ops", "About how many steps a program has",
                          cl::init(30U), forGen, forAudit);
static Flag<Profile> profile(
    "profile", "Which programs to generate", forGen, forAudit,
    cl::values(
        clEnumValN(Profile::All, "all",
                   "everything that the scheduler handles"),
        clEnumValN(Profile::Iree, "iree",
                   "without what IREE's scheduler is never given"),
        clEnumValN(Profile::Folds, "folds", "with the shapes that folds match"),
        clEnumValN(Profile::Motion, "motion",
                   "scalar ops that are marked for code motion"),
        clEnumValN(Profile::Loops, "loops", "scalar loops"),
        clEnumValN(Profile::MlirLoops, "mlir-loops",
                   "those that mlir-opt has passes for"),
        clEnumValN(Profile::Memoize, "memoize", "memoize regions"),
        clEnumValN(Profile::Moves, "moves", "commands that only move data"),
        clEnumValN(
            Profile::Source, "source",
            "tensor programs for iree-compile, with their true results")));
static Flag<Level> level(
    "level", "Which stream ops the programs have", cl::init(Level::Async),
    forGen, forAudit,
    cl::values(
        clEnumValN(Level::Tensor, "tensor",
                   "stream.tensor.*, as IREE's conversion leaves them"),
        clEnumValN(Level::Async, "async", "stream.async.* (the default)"),
        clEnumValN(Level::Cmd, "cmd", "stream.cmd.* and stream.resource.*")));
static Flag<Ties>
    ties("ties", "What the tied result of an async op is",
         cl::init(Ties::Reference), forGen, forAudit,
         cl::values(clEnumValN(Ties::Reference, "reference",
                               "its operand, written in place (the default)"),
                    clEnumValN(Ties::Value, "value",
                               "a changed copy, as before copy-on-write")));
static CompilerFlags flags(forRun, forReplay, forAudit);
static Flag<unsigned> seconds("time", "Seconds to fuzz for", cl::init(60U),
                              forRun);
static Flag<unsigned>
    reduceSeconds("reduce-time", "Seconds to reduce each finding for, at most",
                  cl::init(60U), forRun);
static Flag<unsigned> renewSeconds(
    "renew-time",
    "Seconds after which a libFuzzer process is replaced, to give its memory back",
    cl::init(CampaignOptions().renewSeconds), forRun);
static Flag<unsigned> jobs("jobs", "Processes to fuzz with", cl::init(1U),
                           forRun);
static Flag<unsigned> batchSize(
    "batch", "For --target pass: programs to a launch; 128 by default", forRun);
static Flag<bool> needsSymptom(
    "symptoms-only",
    "For --target compile: check only the programs that compile or run wrongly",
    forRun);
static ListFlag seedFolders("seeds", "A folder of programs to start from",
                            forRun);
static Flag<std::string>
    knownPath("known", "A file of the IDs of findings that do not fail the run",
              cl::value_desc("file"), forRun);
static Flag<std::string>
    pagePath("o", "Where the page goes, in place of FOLDER/report.html",
             cl::value_desc("file"), forReport);
static Flag<std::string> destination("to", "The folder of regressions",
                                     cl::init("regressions"), forPromote);
static Flag<std::string>
    newName("name", "A name for the test, in place of the finding's ID",
            forPromote);
static Flag<unsigned> count("count", "Programs, confirmed faults or mutants",
                            cl::init(1000U), forAudit),
    programs("count", "Programs to print, between `// -----` lines",
             cl::init(1U), forGen);
static Flag<bool> injects("inject", "Put faults into the schedules", forAudit);
static Flag<bool>
    mutates("mutate", "Check programs against mutants of themselves", forAudit);
static Flag<double> timeout(
    "timeout",
    "Seconds that the checker has for each function (10, or 2 with --mutate)",
    forAudit);
static Flag<bool> skipsProofs("no-proofs",
                              "Let the simulator alone judge the schedules",
                              forAudit);
static Flag<std::string>
    keep("keep", "A folder for the pairs with an unexpected verdict", forAudit);
static cl::opt<std::string> folder(cl::Positional, cl::Required,
                                   cl::desc("<folder>"),
                                   cl::cat(getFlagCategory()), forRun,
                                   forReport, forIssue, forPromote);
static cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<finding, file or folder>..."),
                                   cl::cat(getFlagCategory()), forReplay);

constexpr int kFound = 1, kWrongCall = 2;
static const llvm::ExitOnError orExit("weir-fuzz: error: ", kWrongCall);

static void require(bool condition, const Twine &message) {
  if (!condition)
    orExit(llvm::createStringError(message));
}

static Style getStyle() {
  Level chosen = profile == Profile::Moves && !level.getNumOccurrences()
                     ? Level::Cmd
                     : level.getValue();
  require(profile != Profile::Moves || chosen == Level::Cmd,
          "--profile moves is for --level cmd");
  require(profile <= Profile::Folds || profile == Profile::Moves ||
              !(level.getNumOccurrences() + ties.getNumOccurrences()),
          "--level and --ties are for stream programs");
  require(chosen != Level::Cmd || ties == Ties::Reference,
          "commands always write in place");
  require(chosen != Level::Tensor || ties == Ties::Value ||
              !ties.getNumOccurrences(),
          "tensors are always values");
  return {profile, chosen, ties == Ties::Value || chosen == Level::Tensor};
}

static int runFuzzing(const char *program) {
  Subject subject =
      orExit(Subject::create(flags.getTarget(), flags.getCompiler()));
  require(seconds > 0 && jobs > 0, "--time and --jobs must be at least 1");
  require(renewSeconds > 0, "--renew-time must be at least 1");
  require(!needsSymptom || subject.target->name == "compile",
          "--symptoms-only is for --target compile");
  std::string self =
      fs::getMainExecutable(program, reinterpret_cast<void *>(&runFuzzing));
  std::string executable = (llvm::sys::path::parent_path(self) + "/weir-fuzz-" +
                            subject.target->name)
                               .str();
  require(subject.takesSource() || fs::can_execute(executable),
          executable + " is missing; building it takes Clang");
  for (const std::string &seeds : seedFolders)
    require(fs::is_directory(seeds), seeds + " is not a folder");
  subject.compiler.version = subject.compiler.isOurs()
                                 ? "Weir " WEIR_VERSION
                                 : getVersion(subject.compiler.tool);
  llvm::StringSet<> known =
      parseFindingIds(knownPath.empty() ? "" : orExit(readFile(knownPath)));

  CampaignResult result =
      orExit(runCampaign({folder, subject, executable, seedFolders, seconds,
                          jobs, static_cast<unsigned>(seed), reduceSeconds,
                          batchSize ? batchSize : subject.target->batchSize,
                          needsSymptom, renewSeconds}));
  require(result.whyUntested.empty(),
          "nothing was tested: " + result.whyUntested);
  size_t all = listFindings(folder + "/findings").size();
  llvm::erase_if(result.newFindings,
                 [&](StringRef path) { return isKnown(path, known); });
  llvm::outs() << formatv(
      "{0} on {1} ({2}): {3} programs in {4:f0} s, {5:f0} a second, {6} new "
      "findings of {7}\n",
      subject.target->name, subject.compiler.getName(),
      subject.target->description, result.programs, result.seconds,
      static_cast<double>(result.programs) / std::max(result.seconds, 0.1),
      result.newFindings.size(), all);
  if (subject.takesSource())
    llvm::outs() << formatv(
        "{0} programs were tested: {1} were changed by {2}, {3} showed a fault, "
        "and {4:P1} were decided\n",
        result.tested, result.changed,
        subject.compiler.pass.empty() ? "a checked pass"
                                      : subject.compiler.pass,
        result.failed,
        static_cast<double>(result.decided) /
            static_cast<double>(std::max<uint64_t>(result.tested, 1)));
  for (const std::string &finding : result.newFindings)
    llvm::outs() << "  " << finding << ": "
                 << orExit(readRecord(finding + "/finding.json"))
                        .getString("cause")
                        .value_or("")
                 << '\n';
  return result.newFindings.empty() ? 0 : kFound;
}

static int runAuditing() {
  Compiler compiler = flags.getCompiler();
  orExit(compiler.prepare());
  require(profile <= Profile::Folds || profile == Profile::Moves,
          "an audit needs stream programs");
  AuditOptions options{seed,    count,    ops,  getStyle(),
                       injects, compiler, keep, skipsProofs};
  require(mutates || isSchedulable(options.style),
          "the scheduler does not take these programs; give --mutate");
  require(
      !mutates || !(injects || skipsProofs || !compiler.isDefault()),
      "--mutate does not go with --inject, --no-proofs, --tool or --pass-pipeline");
  if (timeout.getNumOccurrences() || mutates)
    options.timeoutSeconds = timeout.getNumOccurrences() ? timeout : 2.0;
  require(options.timeoutSeconds > 0, "--timeout must be above 0");
  if (mutates) {
    MutationResult result = orExit(runMutationAudit(options));
    printAudit(llvm::outs(), result);
    return result.countFalseProofs() ? kFound : 0;
  }
  std::unique_ptr<MLIRContext> context = createContext();
  if (std::optional<Refusal> refusal =
          schedule(*parseQuietly(*context, ""), compiler).refusal)
    require(false, refusal->message);
  AuditResult result = orExit(runAudit(options));
  printAudit(llvm::outs(), result);
  return result.falseProofs ||
                 (compiler.isOurs() && result.wrong + result.rejected)
             ? kFound
             : 0;
}

static int runReplaying() {
  ReplayOptions options{flags.target, flags.getCompiler(),
                        flags.seconds.getNumOccurrences() > 0};
  int status = 0;
  for (const std::string &path : paths) {
    ReplayCounts counts;
    replay(path, options, counts);
    if (!counts.passed && !counts.failed && !counts.untested) {
      require(fs::exists(path + "/campaign.json"),
              path + " has no findings or programs to replay");
      llvm::outs() << path << ": the campaign has no findings\n";
    }
    status = std::max(status, counts.untested ? kWrongCall
                              : counts.failed ? kFound
                                              : 0);
  }
  return status;
}

static int dispatch(const char *program) {
  if (runCommand)
    return runFuzzing(program);
  if (auditCommand)
    return runAuditing();
  if (replayCommand)
    return runReplaying();
  if (genCommand) {
    for (unsigned index = 0; index < programs; ++index)
      llvm::outs() << (index ? "// -----\n" : "")
                   << generateProgram(makeProgramBytes(seed + index, ops),
                                      getStyle());
  } else if (issueCommand) {
    llvm::outs() << orExit(Issue::read(folder)).toMarkdown();
  } else if (reportCommand) {
    std::string path = pagePath.empty() ? folder + "/report.html" : pagePath;
    orExit(writeFile(path, orExit(makePage(folder))));
    llvm::outs() << (path == "-" ? "" : path + "\n");
  } else {
    require(bool(promoteCommand), "give a command; see --help");
    llvm::outs() << orExit(promote(folder, destination, newName)) << '\n';
  }
  return 0;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerVersion();
  registerLimitFlags(getFlagCategory());
  for (cl::SubCommand *command : cl::getRegisteredSubcommands())
    cl::HideUnrelatedOptions(getFlagCategory(), *command);
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return kWrongCall;
  return runWithDeepStack([&] { return dispatch(argv[0]); });
}
