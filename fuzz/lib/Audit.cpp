#include "Audit.h"
#include "Findings.h"
#include "Injection.h"
#include "Support/Input.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

namespace weir::fuzz {

static constexpr unsigned kSimulatedSeeds = 16;

/// What `tool` makes of `text`. Empty if it fails.
static llvm::Expected<std::string> runTool(StringRef tool, StringRef text) {
  constexpr unsigned kSecondsToWait = 20;
  SmallString<128> input, output;
  for (SmallString<128> *file : {&input, &output})
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("weir", "mlir", *file))
      return llvm::errorCodeToError(error);
  llvm::FileRemover removeInput(input), removeOutput(output);
  if (llvm::Error error = writeFile(input, text))
    return error;
  bool couldNotStart = false;
  int status = llvm::sys::ExecuteAndWait(
      tool,
      {tool, input, "--mlir-print-op-generic", "--mlir-disable-threading",
       "--pass-pipeline=builtin.module(util.func(iree-stream-schedule-"
       "execution,"
       "iree-stream-schedule-concurrency))"},
      std::nullopt, {"", output.str(), ""}, kSecondsToWait, 0, nullptr,
      &couldNotStart);
  if (couldNotStart)
    return llvm::createStringError("cannot run " + tool);
  return status ? std::string() : readFile(output);
}

namespace {
class Auditor {
public:
  explicit Auditor(const AuditOptions &options) : options(options) {}

  llvm::Expected<AuditResult> run() {
    constexpr unsigned kProgramsPerContext = 200;
    if (options.injectsFaults)
      for (const Injection &injection : getInjections())
        result.rows[injection.name] = {};
    for (uint64_t seed = options.firstSeed; done < options.count; ++seed) {
      if (!context || seed % kProgramsPerContext == 0)
        context = createContext();
      if (llvm::Error error = auditProgram(seed))
        return error;
    }
    return result;
  }

private:
  llvm::Error auditProgram(uint64_t seed) {
    ScopedDiagnosticHandler silence(context.get(), [](Diagnostic &) {});
    std::string text =
        generateProgram(makeProgramBytes(seed, options.ops), options.profile);
    OwningOpRef<ModuleOp> before = parseModule(*context, text, "before.mlir"),
                          after;
    if (!before)
      return llvm::createStringError(
          formatv("seed {0} gives an invalid program", seed));
    if (options.tool.empty()) {
      after = schedule(*before);
    } else {
      llvm::Expected<std::string> output = runTool(options.tool, text);
      if (!output)
        return output.takeError();
      if (!output->empty())
        after = parseModule(*context, *output, "after.mlir");
    }
    if (!after) {
      ++result.rejected;
      ++done;
      return llvm::Error::success();
    }
    if (!options.injectsFaults) {
      bool isWrong = simulate(*before, *after, kSimulatedSeeds).has_value();
      return judge(seed, isWrong ? "simulator: wrong" : "simulator: right",
                   isWrong, *before, *after);
    }
    // Several kinds a program, in turn, so that all are tried equally often.
    for (unsigned tries = 0; tries < 6 && done < options.count; ++tries) {
      const Injection &injection =
          getInjections()[nextKind++ % getInjections().size()];
      OwningOpRef<ModuleOp> changed = inject(*after, injection, seed);
      if (changed && simulate(*before, *changed, kSimulatedSeeds))
        if (llvm::Error error =
                judge(seed, injection.name, true, *before, *changed))
          return error;
    }
    return llvm::Error::success();
  }

  llvm::Error judge(uint64_t seed, StringRef row, bool isWrong, ModuleOp before,
                    ModuleOp after) {
    FailureOr<Report> report =
        verifyTransformation(before, after, {.timeoutSeconds = 10});
    Verdict verdict = failed(report) ? Verdict::Unknown : report->getVerdict();
    ++result.rows[row][static_cast<size_t>(verdict)];
    result.falseProofs += isWrong && verdict == Verdict::Proved;
    ++done;
    if (options.keepDirectory.empty() ||
        verdict == (isWrong ? Verdict::Refuted : Verdict::Proved))
      return llvm::Error::success();
    if (std::error_code error =
            llvm::sys::fs::create_directories(options.keepDirectory))
      return llvm::createFileError(options.keepDirectory, error);
    std::string stem = formatv("{0}/{1}-{2}-{3}", options.keepDirectory,
                               toString(verdict), seed, done);
    return llvm::joinErrors(
        writeFile(stem + ".mlir", formatv("// {0}\n{1}\n", row, before).str()),
        writeFile(stem + ".after.mlir", formatv("{0}\n", after).str()));
  }

  const AuditOptions &options;
  std::unique_ptr<MLIRContext> context;
  AuditResult result;
  unsigned done = 0, nextKind = 0;
};
} // namespace

llvm::Expected<AuditResult> runAudit(const AuditOptions &options) {
  return Auditor(options).run();
}

void printAudit(raw_ostream &stream, const AuditResult &result) {
  stream << "| programs | proved | bounded | unknown | refuted |\n| --- | --- "
            "| --- | --- | --- |\n";
  Tally total = {};
  auto printRow = [&](StringRef name, const Tally &tally) {
    stream << formatv("| {0} | {1:$[ | ]} |\n", name,
                      llvm::make_range(tally.begin(), tally.end()));
  };
  for (const auto &[name, tally] : result.rows) {
    printRow(name, tally);
    for (auto [sum, count] : llvm::zip_equal(total, tally))
      sum += count;
  }
  printRow("all", total);
  stream << "\nnot scheduled: " << result.rejected
         << "\nfalse proofs: " << result.falseProofs << '\n';
}

} // namespace weir::fuzz
