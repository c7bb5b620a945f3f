#include "Driver/Call.h"
#include "Memory/Cap.h"
#include "Pipeline/CompileCommand.h"
#include "Support/Flag.h"
#include "Support/Input.h"
#include "Support/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace weir;
using namespace weir::driver;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Compiles as iree-compile does, but with Weir's copies and scheduler. It checks
each step, leaves out the optional passes that go wrong, and else refuses.

Example:
  iree-compile-with-weir model.mlir --iree-hal-target-device=local \
      --iree-hal-local-target-device-backends=llvm-cpu -o model.vmfb

Flags that are not listed here go to iree-compile, which must be on PATH with
iree-opt.

Exit status: 0 compiled, 1 refuted or failed, 2 a wrong call, 3 not proved.
)";

static Flag<std::string> keepFolder(
    "weir-keep",
    "Keep the IR around the scheduler, and around each step that is not proved",
    cl::value_desc("dir"));
static Flag<double> timeout("weir-timeout", "Seconds for each proof",
                            cl::value_desc("seconds"), cl::init(60.0));
static Flag<bool>
    allowsUnproved("weir-allow-unproved",
                   "Go on after a schedule that is bounded or unknown");
static Flag<bool> isStrict("weir-strict",
                           "Exit 3 unless every checked step is proved");
static Flag<std::string> scheduler("weir-opt", "Schedule with another tool",
                                   cl::value_desc("tool"),
                                   cl::init("weir-opt"));

constexpr int kFailed = 1, kWrongCall = 2, kNotProved = 3;

static int complain(llvm::Error error, int status) {
  if (!error)
    return 0;
  if (error.isA<NotProved>())
    status = kNotProved;
  llvm::WithColor::error(llvm::errs(), "iree-compile-with-weir")
      << toString(std::move(error)) << '\n';
  return status;
}

static llvm::Error findTools(Call &call) {
  std::string self = llvm::sys::fs::getMainExecutable("", nullptr);
  for (auto [path, name] :
       {std::pair<std::string *, StringRef>(&call.ireeCompile, "iree-compile"),
        {&call.ireeOpt, "iree-opt"},
        {&call.weirOpt, "weir-opt"},
        {&call.scheduler, scheduler}}) {
    *path =
        name == "weir-opt"
            ? llvm::expectedToOptional(findCompanion(self, name)).value_or("")
            : findProgram(name);
    if (!llvm::sys::fs::can_execute(*path))
      return llvm::createStringError(name + " is not on PATH");
    *path = findBareProgram(*path);
  }
  return llvm::Error::success();
}

static llvm::Error checkFlags(const Call &call) {
  std::string mode = call.flags.get("--compile-mode", "std"), problem;
  if (!(call.timeoutSeconds >= 0))
    problem = "--weir-timeout cannot be negative";
  else if (!isEarlyPhase(call.from))
    problem = formatv(
        "--compile-from={0} is no phase before the scheduler; use iree-compile",
        call.from);
  else if (isEarlyPhase(call.to))
    problem =
        formatv("--compile-to={0} ends before the scheduler; use iree-compile",
                call.to);
  else if (mode != "std")
    problem = formatv(
        "--compile-mode={0} does not run the scheduler; use iree-compile",
        mode);
  else if (call.flags.isOn("--split-input-file"))
    problem =
        "--split-input-file is not supported; compile each piece from a file of its own";
  else if (!call.flags.get("--mlir-print-ir-tree-dir").empty())
    problem =
        "--mlir-print-ir-tree-dir is not supported, as each step would number its files anew";
  return problem.empty() ? llvm::Error::success()
                         : llvm::createStringError(problem);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerVersion();
  memory::registerCapFlag();
  std::optional<Words> words = parseOwnFlags(argc, argv, kOverview);
  if (!words)
    return kWrongCall;
  Call call{.keepFolder = keepFolder,
            .timeoutSeconds = timeout,
            .allowsUnproved = allowsUnproved,
            .isStrict = isStrict,
            .memoryCap = memory::getCap()};
  if (llvm::Error error = findTools(call))
    return complain(std::move(error), kWrongCall);
  llvm::Expected<Arguments> arguments =
      splitArguments(*words, call.ireeCompile);
  if (!arguments)
    return complain(arguments.takeError(), kWrongCall);
  call.input = arguments->input;
  call.flags = arguments->flags;
  call.output = call.flags.take("--o", "-");
  call.from = call.flags.take("--compile-from", "start");
  call.to = call.flags.take("--compile-to", "end");
  if (Flags queries = call.flags.only({"--help-", "--iree-list-plugins",
                                       "--iree-hal-list-target-backends"});
      !queries.empty()) {
    queries.insert(queries.begin(), call.ireeCompile);
    return complain(runInheriting(queries), kFailed);
  }
  if (llvm::Error error = checkFlags(call))
    return complain(std::move(error), kWrongCall);
  return runWithDeepStack([&] { return complain(compile(call), kFailed); });
}
