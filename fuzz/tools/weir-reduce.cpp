#include "Campaign/Findings.h"
#include "CompilerFlags.h"
#include "Edit/Edits.h"
#include "Edit/Reducer.h"
#include "Support/Input.h"
#include "Support/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"

using namespace weir;
using namespace weir::fuzz;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Makes a program smaller, and keeps the fault that it shows.

Examples:
  weir-reduce in.mlir -o out.mlir                   a fault of our scheduler
  weir-reduce in.mlir -o out.mlir --tool iree-opt   a fault of IREE's
  weir-reduce in.mlir -o out.mlir --test ./check    keep `./check FILE` at exit status 0

OUT always holds the best result so far.
Exit status: 0, or 2 if IN does not show a fault or the call is wrong.
)";

static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<in>"),
                                      cl::cat(getFlagCategory()));
static Flag<std::string> outputPath("o", "Where the result goes",
                                    cl::value_desc("out"), cl::Required);
static Flag<std::string>
    script("test", "A program that exits 0 for a file that shows the fault",
           cl::value_desc("script"));
static Flag<unsigned> seconds("time", "Seconds after which to stop",
                              cl::init(3600U));
static CompilerFlags flags;

constexpr int kWrongCall = 2;
static const llvm::ExitOnError orExit("weir-reduce: error: ", kWrongCall);

static void reduceByScript(StringRef original, ModuleOp program,
                           const std::string &best) {
  constexpr double kScriptSeconds = 120;
  SmallString<128> path;
  orExit(llvm::errorCodeToError(
      llvm::sys::fs::createTemporaryFile("weir-reduce", "mlir", path)));
  llvm::FileRemover remove(path);
  llvm::sys::RemoveFileOnSignal(path);
  auto showsFault = [&](StringRef text) -> llvm::Expected<bool> {
    if (llvm::Error error = writeFile(path, text))
      return error;
    Ending ending;
    if (llvm::Error error =
            runChild([&] { return execute({script, std::string(path)}); }, "",
                     flags.seconds.getNumOccurrences() ? flags.seconds
                                                       : kScriptSeconds)
                .moveInto(ending))
      return error;
    return ending.kind == Ending::Exited && !ending.code;
  };
  if (!orExit(showsFault(original))) {
    llvm::sys::fs::remove(path);
    orExit(llvm::createStringError(inputPath + " does not show the fault: " +
                                   script + " does not exit 0 for it"));
  }
  orExit(writeFile(best, original));
  orExit(reduce(program, {showsFault,
                          [&](StringRef text) { return writeFile(best, text); },
                          double(seconds)}));
}

static void reduceByOracle(StringRef original, ModuleOp program,
                           const std::string &best) {
  Subject subject =
      orExit(Subject::create(flags.getTarget(), flags.getCompiler()));
  Result failure = orExit(subject.runApart(*program.getContext(), original));
  if (!failure)
    orExit(llvm::createStringError(inputPath + " does not show a fault of " +
                                   subject.compiler.getName()));
  llvm::errs() << "keeping: " << failure->kind << ": " << failure->cause
               << '\n';
  orExit(writeFile(best, original));
  orExit(reduceToFile(subject, program, *failure, best, seconds));
}

static int run() {
  if (!script.empty() && !llvm::sys::fs::can_execute(script))
    orExit(llvm::createStringError("cannot run the script " + script));
  Buffer input = readInput(inputPath);
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, context.get());
  OwningOpRef<ModuleOp> program =
      input ? parseModule(*context, input->getBuffer(),
                          input->getBufferIdentifier())
            : nullptr;
  if (!program)
    return kWrongCall;
  // Standard output cannot be written over, so it gets only the last result.
  SmallString<128> best(outputPath);
  if (outputPath == "-")
    orExit(llvm::errorCodeToError(
        llvm::sys::fs::createTemporaryFile("weir-reduce", "mlir", best)));
  llvm::FileRemover remove(best, /*deleteIt=*/outputPath == "-");
  (script.empty() ? reduceByOracle : reduceByScript)(
      input->getBuffer(), *program, std::string(best));

  std::string result = orExit(readFile(best));
  llvm::outs() << (outputPath == "-" ? result : "");
  if (OwningOpRef<ModuleOp> reduced = parseQuietly(*context, result))
    llvm::errs() << formatv("reduced from {0} ops to {1}, constants aside\n",
                            llvm::count_if(listOps(*program), isCounted),
                            llvm::count_if(listOps(*reduced), isCounted));
  return 0;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerVersion();
  registerLimitFlags(getFlagCategory());
  cl::HideUnrelatedOptions(getFlagCategory());
  return cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs())
             ? runWithDeepStack(run)
             : kWrongCall;
}
