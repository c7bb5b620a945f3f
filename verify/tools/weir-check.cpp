#include "Pipeline/Compiler.h"
#include "Pipeline/Launch.h"
#include "Pipeline/StepPool.h"
#include "Pipeline/StepReport.h"
#include "Report/Report.h"
#include "Support/Files.h"
#include "Support/Flag.h"
#include "Support/Input.h"
#include "Support/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace weir;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Compiles a model with IREE, and names the pass that miscompiles it.

Example:
  weir-check model.mlir --iree-hal-target-device=local \
      --iree-hal-local-target-device-backends=llvm-cpu

Flags that are not listed here go to iree-compile. With -o, it also finishes
the compile.

Exit status: 0 proved, 1 refuted, 2 a wrong call or a compile that fails,
3 bounded or unknown.
)";

static Flag<std::string> compilerPath("weir-compiler",
                                      "The iree-compile to run; else the one "
                                      "on PATH",
                                      cl::value_desc("path"));
static Flag<bool> printJSON("weir-json", "Print one JSON object");
static Flag<std::string>
    keepDirectory("weir-keep",
                  "Keep the IR around each step that is not proved",
                  cl::value_desc("dir"));
static Flag<std::string>
    reportPath("weir-report",
               "Write a page with the steps, and each fault's diff and graph",
               cl::value_desc("file.html"));
static Flag<double> timeout("weir-timeout", "Seconds for each step",
                            cl::value_desc("seconds"), cl::init(60.0));
static Flag<unsigned> jobs("weir-jobs",
                           "Steps to check at once; one a core by default");

constexpr int kRefuted = 1, kBadInput = 2, kUndecided = 3;

static int complain(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "weir-check") << message << '\n';
  return kBadInput;
}

namespace {
/// A line on a terminal that says what is going on, and makes way for others.
class Progress {
public:
  void show(const Twine &text) {
    clear();
    if (isOnTerminal)
      llvm::errs() << StringRef(text.str()).take_front(kWidth);
  }
  void clear() const {
    if (isOnTerminal)
      llvm::errs() << "\r\x1b[K";
  }

private:
  static constexpr size_t kWidth = 78;
  const bool isOnTerminal = llvm::errs().is_displayed();
};
} // namespace

static llvm::Expected<std::string> findCompiler() {
  std::string name =
      compilerPath.empty() ? "iree-compile" : compilerPath.getValue();
  if (std::string found = findProgram(name); !found.empty())
    return found;
  return llvm::createStringError(
      compilerPath.empty()
          ? "iree-compile is not on PATH; install it with `pip install "
            "iree-base-compiler`, or name it with --weir-compiler"
          : "cannot run " + name);
}

static int check(const std::string &compiler, const CompileCommand &command) {
  std::unique_ptr<MLIRContext> context = createContext();
  StepReport report;
  Progress progress;
  std::string keepError;
  StepPool pool(*context,
                {.verify = {.timeoutSeconds = timeout, .skipsUnchanged = true},
                 .locatesWeights = true,
                 .isTimeoutForStep = true,
                 .illustratesFaults = !reportPath.empty(),
                 .logName = "<dumps>",
                 .keepDirectory = keepDirectory},
                jobs ? jobs
                     : llvm::hardware_concurrency().compute_thread_count(),
                StepPool::addGrace(timeout),
                [&](const PassStep &step, StepResult &result) {
                  if (!result.keepError.empty())
                    keepError = result.keepError;
                  std::string line = report.add(step, result);
                  if (printJSON || line.empty())
                    return;
                  progress.clear();
                  (llvm::outs() << line).flush();
                });
  progress.show("compiling " + command.model);
  DumpedPasses passes;
  llvm::Error error = compileInSteps(
      compiler, command, passes,
      [&](PassStep step) {
        std::string pass = step.pass;
        pool.add(std::move(step));
        progress.show(formatv("{0} steps are done; checking {1}",
                              report.countSteps(), pass));
      },
      [&](StringRef message) {
        progress.clear();
        llvm::errs() << message << '\n';
      });
  pool.finish();
  progress.clear();

  std::string failure = llvm::toString(std::move(error));
  if (!failure.empty())
    report.noteFailure();
  Verdict verdict = report.getVerdict();
  std::string summary =
      report.summarise() +
      (!failure.empty() ? "; the compile did not finish"
       : command.to && isEarlyPhase(*command.to)
           ? "; --compile-to ends the compile before the Stream phase"
           : "") +
      kNotChecked.str();
  if (printJSON) {
    llvm::json::Object object{{"version", 1}, {"verdict", toString(verdict)}};
    report.addTo(object);
    if (!failure.empty())
      object["error"] = toJSONText(failure);
    llvm::outs() << formatv("{0:2}\n", llvm::json::Value(std::move(object)));
  } else {
    llvm::outs() << report.explainFirstFault() << summary << '\n';
  }
  llvm::outs().flush();
  if (std::error_code code = llvm::outs().error()) {
    llvm::outs().clear_error();
    return complain("cannot write the report: " + code.message());
  }
  if (!failure.empty())
    complain(failure);
  if (!reportPath.empty())
    if (llvm::Error error =
            writeFile(reportPath, report.makePage(command.model, summary)))
      return complain("cannot write the page: " +
                      llvm::toString(std::move(error)));
  if (!keepError.empty())
    return complain("cannot keep a step: " + keepError);
  return verdict == Verdict::Refuted  ? kRefuted
         : !failure.empty()           ? kBadInput
         : verdict == Verdict::Proved ? 0
                                      : kUndecided;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  // A closed pipe is then a failed write like any other. A handler, unlike
  // SIG_IGN, does not pass to the compiler.
  std::signal(SIGPIPE, [](int) {});
  registerVersion();
  std::optional<Words> theirs = parseOwnFlags(argc, argv, kOverview);
  if (!theirs)
    return kBadInput;
  if (!(timeout >= 0))
    return complain("--weir-timeout cannot be negative");
  llvm::Expected<CompileCommand> command = CompileCommand::parse(*theirs);
  if (!command)
    return complain(llvm::toString(command.takeError()));
  if (command->output == "-")
    return complain("the report goes to standard output; give -o a file");
  if (reportPath == "-")
    return complain(
        "the report goes to standard output; give --weir-report a file");
  if (command->model != "-" && !llvm::sys::fs::exists(command->model))
    return complain("there is no file " + command->model);
  llvm::Expected<std::string> compiler = findCompiler();
  if (!compiler)
    return complain(llvm::toString(compiler.takeError()));
  return runWithDeepStack([&] { return check(*compiler, *command); });
}
