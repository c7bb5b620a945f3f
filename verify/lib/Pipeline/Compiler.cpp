#include "Pipeline/Compiler.h"
#include "Pipeline/Stages.h"
#include "Pipeline/Weights.h"
#include "Support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"

namespace weir {

namespace {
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
    TemporaryFile probe;
    if (llvm::Error error = probe.create("mlir"))
      return error;
    if (llvm::Error error = writeFile(probe.getPath(), kProbeProgram))
      return error;
    Words words = {compiler,
                   probe.getPath(),
                   "--compile-to=stream",
                   "--mlir-print-ir-after-all",
                   "--mlir-print-skip-regions",
                   "--mlir-disable-threading",
                   "-o",
                   "/dev/null"};
    // The last such flag counts, but the compiler refuses any wrong one.
    if (command.to)
      words.insert(words.begin() + 1, "--compile-to=" + *command.to);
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
        runByLines(words, [&](StringRef line) { reader.addLine(line); });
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
    if (llvm::Error own = runByLines(words, onMessage)) {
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
    return error ? std::move(error) : makeMappable(input);
  }

  /// The Stream pipeline needs only the sizes of weights.
  llvm::Expected<std::string> removeWeights(TemporaryFile &light) {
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
    if (llvm::Error error = makeMappable(light.getPath()))
      return error;
    return light.getPath();
  }

  llvm::Error runStream() {
    TemporaryFile light;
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
    llvm::Error error = runByLines(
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
    return runByLines(words, onMessage);
  }

  const std::string &compiler;
  const CompileCommand &command;
  DumpedPasses &passes;
  const std::function<void(PassStep)> &onStep;
  const std::function<void(StringRef)> &onMessage;
  TemporaryFile early;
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
