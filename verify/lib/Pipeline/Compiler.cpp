#include "Pipeline/Compiler.h"
#include "Pipeline/Stages.h"
#include "Pipeline/Weights.h"
#include "Report/Report.h"
#include "Support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/wait.h>

namespace weir {

using Words = std::vector<std::string>;

static llvm::Error explainStatus(StringRef compiler, int status) {
  if (WIFSIGNALED(status))
    return llvm::createStringError(
        formatv("{0} crashed: {1}", compiler, strsignal(WTERMSIG(status))));
  return status == 0
             ? llvm::Error::success()
             : llvm::createStringError(formatv("{0} failed, with exit code {1}",
                                               compiler, WEXITSTATUS(status)));
}

Environment preloadLineBuffer() {
  SmallString<128> path(llvm::sys::path::parent_path(
      llvm::sys::fs::getMainExecutable("", nullptr)));
  llvm::sys::path::append(path, "../lib/libweir-line-buffer.so");
  if (!llvm::sys::fs::exists(path) ||
      path.find_first_of(" :") != StringRef::npos)
    return {};
  auto get = [](StringRef name) {
    return llvm::sys::Process::GetEnv(name).value_or("");
  };
  // A compiler that is built with ASan wants that to be loaded first.
  return {{"LD_PRELOAD", get("LD_PRELOAD") + ":" + std::string(path)},
          {"ASAN_OPTIONS", "verify_asan_link_order=0:" + get("ASAN_OPTIONS")}};
}

/// Gives `onLine` all that `words` print, line by line.
static llvm::Error run(const Words &words, function_ref<void(StringRef)> onLine,
                       const Environment &environment = {}) {
  std::string command;
  for (const auto &[name, value] : environment)
    command += name + "=" + quoteCommand(value) + " ";
  command += "exec " + quoteCommand(words) + " 2>&1";
  // NOLINTNEXTLINE(cert-env33-c): each word is quoted.
  FILE *pipe = popen(command.c_str(), "re");
  if (!pipe)
    return llvm::createFileError(words.front(), llvm::errnoAsErrorCode());
  // The compiler then goes on while a dump is parsed.
  constexpr int kPipeBytes = 1 << 20;
  fcntl(fileno(pipe), F_SETPIPE_SZ, kPipeBytes);
  char *line = nullptr;
  size_t capacity = 0;
  for (ssize_t length = 0; (length = getline(&line, &capacity, pipe)) > 0;)
    onLine(StringRef(line, length).rtrim('\n'));
  free(line);
  return explainStatus(words.front(), pclose(pipe));
}

namespace {
/// A module between two runs.
class Checkpoint {
public:
  llvm::Error create(StringRef suffix = "mlirbc") {
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("weir-check", suffix, path))
      return llvm::createStringError("cannot make a temporary file: " +
                                     error.message());
    remover.setFile(path);
    llvm::sys::RemoveFileOnSignal(path);
    return llvm::Error::success();
  }
  std::string getPath() const { return path.str().str(); }

private:
  SmallString<0> path;
  llvm::FileRemover remover;
};

class StagedCompile {
public:
  StagedCompile(const std::string &compiler, const CompileCommand &command,
                DumpedPasses &passes,
                const std::function<void(PassStep)> &onStep,
                const std::function<void(StringRef)> &onMessage)
      : compiler(compiler), command(command), passes(passes), onStep(onStep),
        onMessage(onMessage), input(command.model),
        phase(command.from.value_or("start")) {}

  llvm::Error runAll() {
    if (!isEarlyPhase(phase))
      return llvm::createStringError("--compile-from=" + phase +
                                     " starts after all that Weir checks");
    if (passes.stream.empty())
      if (llvm::Error error = learnPasses())
        return error;
    bool endsEarly = command.to && isEarlyPhase(*command.to);
    if (phase != "flow")
      if (llvm::Error error = runEarly(endsEarly ? *command.to : "flow"))
        return error;
    if (!endsEarly)
      if (llvm::Error error = runStream())
        return error;
    return command.output ? runRest() : llvm::Error::success();
  }

private:
  /// The compiler has no list of its passes, but an empty function goes through
  /// them all.
  llvm::Error learnPasses() {
    Checkpoint probe;
    if (llvm::Error error = probe.create("mlir"))
      return error;
    if (llvm::Error error = writeFile(
            probe.getPath(), "util.func public @probe() { util.return }\n"))
      return error;
    Words words = {compiler,
                   probe.getPath(),
                   "--compile-to=stream",
                   "--mlir-print-ir-after-all",
                   "--mlir-print-skip-regions",
                   "--mlir-disable-threading",
                   "-o",
                   "/dev/null"};
    llvm::append_range(words, command.getCompilingFlags());
    std::vector<std::string> messages;
    DumpReader reader(
        [&](const DumpRef &dump) {
          StringRef pass = dump->pass;
          // The first Stream pass shows the module as that phase gets it.
          if (pass == kCopyOnWrite ||
              (passes.stream.empty() && pass.starts_with("iree-stream-")))
            passes.stream.insert(pass.str());
          else if (passes.stream.empty() && !isWrapper(pass) &&
                   (pass.starts_with("iree-util-") || pass == kConstEval))
            passes.util.insert(pass.str());
        },
        [&](StringRef line) { messages.push_back(line.str()); });
    llvm::Error error =
        run(words, [&](StringRef line) { reader.addLine(line); });
    if (!error && (passes.util.empty() || passes.stream.empty()))
      return llvm::createStringError(
          compiler + " shows no util or Stream pass: it is no iree-compile, or "
                     "the flags leave those passes out");
    if (!error)
      return error;
    // Most likely the flags are wrong, and then the model shows that best.
    words = {
        compiler, input,       "--compile-from=" + phase, "--compile-to=stream",
        "-o",     "/dev/null", "--emit-mlir-bytecode"};
    llvm::append_range(words, command.getCompilingFlags());
    if (llvm::Error own = run(words, onMessage)) {
      llvm::consumeError(std::move(error));
      return own;
    }
    llvm::for_each(messages, onMessage);
    return error;
  }

  llvm::Error runEarly(const std::string &end) {
    if (llvm::Error error = early.create())
      return error;
    std::string names = llvm::join(passes.util, ",");
    // A norm's scale and its bias have one type and one location, so only their
    // bytes tell them apart. The limit lets such vectors through.
    llvm::Error error = runWithDumps(
        {input, "--compile-to=" + end, "--mlir-print-ir-before=" + names,
         "--mlir-print-ir-after=" + names,
         "--mlir-elide-elementsattrs-if-larger=8192", "--emit-mlir-bytecode",
         "-o", early.getPath()},
        {.omitsUnchanged = true});
    input = early.getPath();
    phase = end;
    return error;
  }

  /// The Stream pipeline needs only the sizes of weights.
  llvm::Expected<std::string> removeWeights(Checkpoint &light) {
    auto module = llvm::MemoryBuffer::getFile(input, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
    if (!module || !isBytecode(**module))
      return input;
    if (llvm::Error error = light.create())
      return error;
    if (llvm::Error error =
            streamToFile(light.getPath(), [&](raw_ostream &stream) {
              return writeWithoutWeights((*module)->getBuffer(), stream);
            }))
      return llvm::createStringError(
          "cannot take the weights out of the module after flow: " +
          llvm::toString(std::move(error)));
    return light.getPath();
  }

  llvm::Error runStream() {
    Checkpoint light;
    llvm::Expected<std::string> module = removeWeights(light);
    if (!module)
      return module.takeError();
    return runWithDumps(
        {*module, "--compile-to=stream", "--mlir-print-ir-after-all",
         "--mlir-print-ir-before=" + llvm::join(passes.stream, ","), "-o",
         "/dev/null"},
        {.isContinuous = true, .omitsUnchanged = true, .isStreamPhase = true});
  }

  llvm::Error runWithDumps(const Words &own, LogShape shape) {
    Words words = {compiler};
    llvm::append_range(words, own);
    llvm::append_range(words, command.getCompilingFlags());
    llvm::append_values(words, "--compile-from=" + phase,
                        "--mlir-print-ir-after-change",
                        "--mlir-disable-threading", "--mlir-print-op-generic",
                        "--mlir-print-debuginfo",
                        "--mlir-elide-resource-strings-if-larger=4096");

    StepFinder finder(std::move(shape), onStep);
    StageTracker stages;
    DumpReader reader(
        [&](const DumpRef &dump) {
          dump->ties = stages.advance(*dump, Ties::Value);
          // No file has these lines, and each new number costs a location.
          dump->line = 0;
          finder.add(dump);
        },
        [&](StringRef line) {
          if (!line.empty())
            onMessage(line);
        });
    llvm::Error error = run(
        words, [&](StringRef line) { reader.addLine(line); },
        preloadLineBuffer());
    (void)reader.finish("");
    finder.finish(/*isComplete=*/!error);
    return error;
  }

  /// The user's own flags, output and messages.
  llvm::Error runRest() {
    Words words = {compiler, input};
    llvm::append_range(words, command.flags);
    llvm::append_values(words, "--compile-from=" + phase, "-o",
                        *command.output);
    if (command.to)
      words.push_back("--compile-to=" + *command.to);
    // iree-compile refuses a range without a phase in it.
    if (command.to == phase) {
      words[1] = command.model;
      llvm::erase(words, "--compile-from=" + phase);
      words.push_back("--compile-from=" + command.from.value_or("start"));
    }
    return run(words, onMessage);
  }

  const std::string &compiler;
  const CompileCommand &command;
  DumpedPasses &passes;
  const std::function<void(PassStep)> &onStep;
  const std::function<void(StringRef)> &onMessage;
  Checkpoint early;
  /// The module so far, and the last phase that it has been through.
  std::string input, phase;
};
} // namespace

llvm::Error compileInSteps(const std::string &compiler,
                           const CompileCommand &command, DumpedPasses &passes,
                           const std::function<void(PassStep)> &onStep,
                           const std::function<void(StringRef)> &onMessage) {
  return StagedCompile(compiler, command, passes, onStep, onMessage).runAll();
}

} // namespace weir
