#include "Audit/Audit.h"
#include "Campaign/Records.h"
#include "Edit/Injection.h"
#include "Functions/Functions.h"
#include "Support/Input.h"
#include "Targets/Oracles.h"

#include "mlir/IR/Verifier.h"

namespace weir::fuzz {

namespace {
class Auditor {
public:
  explicit Auditor(const AuditOptions &options) : options(options) {}

  llvm::Expected<AuditResult> run() {
    constexpr unsigned kProgramsPerContext = 200, kProgramsPerLine = 1000;
    if (options.injectsFaults)
      for (const Injection &injection : getInjections())
        result.rows[injection.name] = {};
    for (uint64_t seed = options.firstSeed; result.audited < options.count;
         ++seed) {
      if (!context || seed % kProgramsPerContext == 0)
        context = createContext();
      unsigned lines = result.audited / kProgramsPerLine;
      if (llvm::Error error = auditProgram(seed))
        return error;
      if (result.audited / kProgramsPerLine > lines)
        llvm::errs() << formatv("{0} of {1} audited\n", result.audited,
                                options.count);
    }
    return result;
  }

private:
  llvm::Error auditProgram(uint64_t seed) {
    ScopedDiagnosticHandler silence(context.get(), [](Diagnostic &) {});
    std::string text =
        generateProgram(makeProgramBytes(seed, options.ops), options.style);
    OwningOpRef<ModuleOp> before = parseModule(*context, text, "before.mlir");
    if (!before)
      return llvm::createStringError(
          formatv("seed {0} gives an invalid program", seed));
    OwningOpRef<ModuleOp> after = schedule(*before, options.compiler).module;
    if (!after) {
      ++result.rejected;
      ++result.audited;
      return llvm::Error::success();
    }
    if (!options.injectsFaults) {
      bool isValid = succeeded(mlir::verify(*after));
      bool isWrong =
          !isValid ||
          simulate(*before, *after, options.skipsProofs ? 2 : kAuditSeeds);
      bool isComplete = !isWrong && !findUnscheduled(*after);
      result.wrong += !isComplete;
      if (isComplete && !options.compiler.isOurs())
        compareCosts(*before, *after);
      if (options.skipsProofs) {
        ++result.audited;
        return isComplete ? llvm::Error::success()
                          : keep("wrong", seed, "wrong or incomplete", *before,
                                 *after);
      }
      return judge(seed, isWrong ? "simulator: wrong" : "simulator: right",
                   isWrong, *before, *after);
    }
    // Several kinds a program, in turn, so that all are tried equally often.
    for (unsigned tries = 0; tries < 6 && result.audited < options.count;
         ++tries) {
      const Injection &injection =
          getInjections()[nextKind++ % getInjections().size()];
      OwningOpRef<ModuleOp> changed = inject(*after, injection, seed);
      if (changed &&
          simulateFully(*before, *changed, kAuditSeeds, Ties::Reference)
              .failure)
        if (llvm::Error error =
                judge(seed, injection.name, true, *before, *changed))
          return error;
    }
    return llvm::Error::success();
  }

  void compareCosts(ModuleOp before, ModuleOp theirs) {
    OwningOpRef<ModuleOp> ours = schedule(before).module;
    auto run = [&](ModuleOp module) {
      return sim::run(getFunctions(module)["main"], {},
                      getFunctions(before)["main"]);
    };
    if (!ours)
      return;
    std::array<sim::Outcome, 2> outcomes = {run(*ours), run(theirs)};
    if (!outcomes[0].inconclusive.empty() || !outcomes[1].inconclusive.empty())
      return;
    ++result.compared;
    for (auto [sum, outcome] : llvm::zip_equal(result.costs, outcomes))
      for (auto figure : {&sim::Cost::partitions, &sim::Cost::hostWaits,
                          &sim::Cost::criticalPath, &sim::Cost::peakLiveBytes})
        sum.*figure += outcome.cost.*figure;
  }

  llvm::Error judge(uint64_t seed, StringRef row, bool isWrong, ModuleOp before,
                    ModuleOp after) {
    FailureOr<Report> report = verifyTransformation(
        before, after, {.timeoutSeconds = options.timeoutSeconds});
    Verdict verdict = failed(report) ? Verdict::Unknown : report->getVerdict();
    ++result.rows[row][static_cast<size_t>(verdict)];
    result.falseProofs += isWrong && verdict == Verdict::Proved;
    ++result.audited;
    if (verdict == (isWrong ? Verdict::Refuted : Verdict::Proved))
      return llvm::Error::success();
    return keep(toString(verdict), seed, row, before, after);
  }

  llvm::Error keep(StringRef name, uint64_t seed, StringRef comment,
                   ModuleOp before, ModuleOp after) {
    if (options.keepDirectory.empty())
      return llvm::Error::success();
    if (llvm::Error error = createFolder(options.keepDirectory))
      return error;
    std::string stem = formatv("{0}/{1}-{2}-{3}", options.keepDirectory, name,
                               seed, result.audited);
    return llvm::joinErrors(
        writeFile(stem + ".mlir",
                  formatv("// {0}\n{1}\n", comment, before).str()),
        writeFile(stem + ".after.mlir", formatv("{0}\n", after).str()));
  }

  const AuditOptions &options;
  std::unique_ptr<MLIRContext> context;
  AuditResult result;
  unsigned nextKind = 0;
};
} // namespace

llvm::Expected<AuditResult> runAudit(const AuditOptions &options) {
  return Auditor(options).run();
}

void printTallyHead(raw_ostream &stream, StringRef title) {
  stream
      << "| " << title
      << " | proved | bounded | unknown | refuted |\n| --- | --- | --- | --- | --- |\n";
}

void printTally(raw_ostream &stream, StringRef name, const Tally &tally) {
  stream << formatv("| {0} | {1:$[ | ]} |\n", name,
                    llvm::make_range(tally.begin(), tally.end()));
}

static void printVerdicts(raw_ostream &stream, const AuditResult &result) {
  printTallyHead(stream, "programs");
  Tally total = {};
  for (const auto &[name, tally] : result.rows) {
    printTally(stream, name, tally);
    for (auto [sum, count] : llvm::zip_equal(total, tally))
      sum += count;
  }
  printTally(stream, "all", total);
  stream << '\n';
}

void printAudit(raw_ostream &stream, const AuditResult &result) {
  if (!result.rows.empty())
    printVerdicts(stream, result);
  stream << "audited: " << result.audited
         << "\nnot scheduled: " << result.rejected
         << "\nwrong or incomplete: " << result.wrong
         << "\nfalse proofs: " << result.falseProofs << '\n';
  if (!result.compared)
    return;
  stream << formatv(
      "\n| {0} right schedules | partitions | host waits | critical path | "
      "peak live bytes |\n| --- | --- | --- | --- | --- |\n",
      result.compared);
  for (auto [name, cost] :
       llvm::zip_equal(std::array{"Weir", "the tool"}, result.costs))
    stream << formatv("| {0} | {1} | {2} | {3} | {4} |\n", name,
                      cost.partitions, cost.hostWaits, cost.criticalPath,
                      cost.peakLiveBytes);
}

} // namespace weir::fuzz
