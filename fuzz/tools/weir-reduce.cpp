#include "Campaign/Finishing.h"
#include "Campaign/SourceReduction.h"
#include "Compiler/ProgramText.h"
#include "CompilerFlags.h"
#include "Edit/Edits.h"
#include "Edit/Reducer.h"
#include "Source/Model.h"
#include "Support/Input.h"
#include "Support/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace weir;
using namespace weir::fuzz;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview =
    R"(Makes a program smaller, and keeps the fault that it shows.

Examples:
  weir-reduce in.mlir -o out.mlir                   a fault of our scheduler
  weir-reduce in.mlir -o out.mlir --tool iree-opt   a fault of IREE's
  weir-reduce in.mlir -o out.mlir --test ./check    keep `./check FILE` at exit status 0
  weir-reduce model.mlir -o out.mlir --tool iree-compile -- FLAGS
                                                    keep the guilty pass of a compile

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

/// Why a script did not accept the input. Empty if it did.
static std::string explain(const Ending &ending, double limit) {
  constexpr int kCannotExecute = 126, kNotFound = 127;
  std::string why;
  if (ending.kind == Ending::TimedOut)
    why = formatv("{0} did not end in {1} s; --tool-timeout raises the limit",
                  script.getValue(), llvm::format("%g", limit));
  else if (ending.kind == Ending::Flooded)
    return script + " was cut off, since it flooded its output";
  else if (ending.kind == Ending::Crashed)
    why = script + " was ended by a signal: " + strsignal(ending.code);
  else if (ending.code == kCannotExecute || ending.code == kNotFound)
    why = script + " cannot start, or cannot start one of its commands";
  else if (ending.code)
    why = formatv("{0} does not show the fault: {1} does not exit 0 for it, "
                  "but {2}",
                  inputPath.getValue(), script.getValue(), ending.code);
  else
    return "";
  if (std::string text =
          llvm::expectedToOptional(readFile(script)).value_or("");
      text.starts_with("#!") && StringRef(text).contains("\r\n"))
    why += "; its lines end in CRLF";
  StringRef errors = StringRef(ending.errors).take_back(2000).trim();
  return errors.empty() ? why : why + "\n" + errors.str();
}

static void tellSizes(size_t before, std::optional<size_t> after) {
  if (after)
    llvm::errs() << formatv("reduced from {0} ops to {1}, constants aside\n",
                            before, *after);
}

static bool reduceByScript(StringRef original, ModuleOp program,
                           const std::string &best) {
  constexpr double kScriptSeconds = 120;
  double limit =
      flags.seconds.getNumOccurrences() ? flags.seconds : kScriptSeconds;
  TemporaryFile file;
  orExit(file.create("mlir"));
  std::string path = file.getPath();
  auto test = [&](StringRef text) -> llvm::Expected<Ending> {
    if (llvm::Error error = writeFile(path, text))
      return error;
    return runChild([&] { return execute({script, path}); }, "", limit);
  };
  auto showsFault = [&](ModuleOp, StringRef text) -> llvm::Expected<bool> {
    llvm::Expected<Ending> ending = test(text);
    if (!ending)
      return ending.takeError();
    return ending->kind == Ending::Exited && !ending->code;
  };
  if (std::string why = explain(orExit(test(original)), limit); !why.empty()) {
    llvm::sys::fs::remove(path);
    orExit(llvm::createStringError(why));
  }
  orExit(writeFile(best, original));
  return orExit(
      reduce(program,
             {showsFault, [&](StringRef text) { return writeFile(best, text); },
              double(seconds)}));
}

static bool reduceByOracle(StringRef original, ModuleOp program,
                           const std::string &best) {
  Subject subject =
      orExit(Subject::create(flags.getTarget(), flags.getCompiler()));
  Result failure = orExit(subject.runApart(*program.getContext(), original));
  if (!failure)
    orExit(llvm::createStringError(inputPath + " does not show a fault of " +
                                   subject.compiler.getName()));
  llvm::errs() << "keeping: " << failure->kind << ": " << failure->cause
               << '\n';
  orExit(writeFile(best, toPlainText(original)));
  return orExit(reduceToFile(subject, program, *failure, best, seconds));
}

static bool reduceModel(StringRef original, const Words &compilerFlags,
                        const std::string &best) {
  // A model takes far longer to compile than a generated program.
  constexpr double kModelSeconds = 600;
  Compiler compiler = flags.getCompiler();
  if (!flags.seconds.getNumOccurrences())
    compiler.seconds = kModelSeconds;
  Subject subject = orExit(Subject::create(flags.getTarget(), compiler));
  Model model = orExit(Model::load(original, subject.compiler, compilerFlags));
  if (!model.module)
    orExit(llvm::createFileError(inputPath,
                                 llvm::createStringError(model.problem)));
  Result failure =
      orExit(subject.runApart(*model.context, model.source.toText()));
  if (!failure)
    orExit(llvm::createStringError(inputPath + " does not show a fault of " +
                                   subject.compiler.getName()));
  llvm::errs() << "keeping: " << failure->kind << ": " << failure->cause
               << '\n';
  auto keep = [&](StringRef text) { return writeFile(best, text); };
  orExit(keep(failure->evidence.program));
  bool isFinished = orExit(
      reduceSource(subject, *failure, keep, seconds, !compilerFlags.empty()));
  tellSizes(llvm::count_if(listOps(*model.module), isCounted),
            countSourceOps(failure->evidence.program, subject.compiler));
  return isFinished;
}

static bool reduceProgram(const llvm::MemoryBuffer &input,
                          const std::string &best) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> program = orExit(
      parseProgram(*context, input.getBuffer(), input.getBufferIdentifier()));
  bool isFinished = (script.empty() ? reduceByOracle : reduceByScript)(
      input.getBuffer(), *program, best);
  if (OwningOpRef<ModuleOp> reduced =
          parseQuietly(*context, orExit(readFile(best))))
    tellSizes(llvm::count_if(listOps(*program), isCounted),
              llvm::count_if(listOps(*reduced), isCounted));
  return isFinished;
}

static int run(const Words &compilerFlags) {
  for (const cl::Option *flag :
       {&flags.tool, &flags.target, &flags.pipeline, &flags.pass})
    if (!script.empty() && flag->getNumOccurrences())
      orExit(llvm::createStringError("--" + flag->ArgStr +
                                     " cannot go with --test, where the script "
                                     "alone decides what a fault is"));
  if (!script.empty() && !llvm::sys::fs::can_execute(script))
    orExit(llvm::createStringError("cannot run the script " + script));
  Buffer input = readInput(inputPath);
  if (!input)
    return kWrongCall;
  bool isModel = orExit(findTarget(flags.getTarget()))->checkSources;
  if (!isModel && !compilerFlags.empty())
    orExit(
        llvm::createStringError("flags after -- are for --tool iree-compile"));
  // Standard output cannot be written over, so it gets only the last result.
  SmallString<128> best(outputPath);
  if (outputPath == "-")
    orExit(llvm::errorCodeToError(
        llvm::sys::fs::createTemporaryFile("weir-reduce", "mlir", best)));
  llvm::FileRemover remove(best, /*deleteIt=*/outputPath == "-");
  if (isModel
          ? !reduceModel(input->getBuffer(), compilerFlags, std::string(best))
          : !reduceProgram(*input, std::string(best)))
    llvm::errs() << "stopped at --time; reduce the result to go on\n";

  if (outputPath == "-")
    llvm::outs() << orExit(readFile(best));
  return 0;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  registerVersion();
  registerLimitFlags(getFlagCategory());
  cl::HideUnrelatedOptions(getFlagCategory());
  // `--` before the program's file is still the end of our flags.
  char **end = argv + argc, **dashes = std::find(argv, end, StringRef("--"));
  if (dashes != end && (dashes + 1 == end || dashes[1][0] != '-'))
    dashes = end;
  Words compilerFlags(dashes + (dashes != end), end);
  return cl::ParseCommandLineOptions(static_cast<int>(dashes - argv), argv,
                                     kOverview, &llvm::errs())
             ? runWithDeepStack([&] { return run(compilerFlags); })
             : kWrongCall;
}
