#include "Audit/MutationAudit.h"
#include "Campaign/Records.h"
#include "Edit/Mutants.h"
#include "Support/Input.h"
#include "Targets/Oracles.h"

#include "llvm/Support/FileSystem.h"

#include <numeric>

namespace weir::fuzz {

static unsigned sum(const Tally &tally) {
  return std::reduce(tally.begin(), tally.end());
}

namespace {
class MutationAuditor {
public:
  explicit MutationAuditor(const AuditOptions &options)
      : options(options),
        ties(options.style.hasValueTies ? Ties::Value : Ties::Reference) {}

  llvm::Expected<MutationResult> run() {
    for (seed = options.firstSeed; mutants < options.count; ++seed)
      if (llvm::Error error = auditProgram(*createContext()))
        return error;
    return result;
  }

private:
  llvm::Error auditProgram(MLIRContext &context) {
    constexpr unsigned kMutantsPerProgram = 10, kMutantsPerLine = 1000;
    ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
    OwningOpRef<ModuleOp> original = parseModule(
        context,
        generateProgram(makeProgramBytes(seed, options.ops), options.style),
        "");
    if (original && seed % 2 && isSchedulable(options.style))
      original = schedule(*original).module;
    // So that lines are those of the file that is kept.
    if (original)
      original = parseModule(context, print(*original), "before.mlir");
    if (!original)
      return llvm::createStringError(
          formatv("seed {0} gives no valid program", seed));
    if (llvm::Error error = judgeUnchanged(*original))
      return error;
    for (unsigned index = 0;
         index < kMutantsPerProgram && mutants < options.count; ++index) {
      std::optional<Mutant> mutant =
          makeMutant(*original, seed * kMutantsPerProgram + index);
      if (!mutant)
        continue;
      if (llvm::Error error = judgeMutant(*original, *mutant, index))
        return error;
      if (++mutants % kMutantsPerLine == 0)
        llvm::errs() << formatv("{0} of {1} audited\n", mutants, options.count);
    }
    return llvm::Error::success();
  }

  llvm::Error judgeUnchanged(ModuleOp original) {
    OwningOpRef<ModuleOp> copy = original.clone();
    if (llvm::Error error = keep(kRunning, "unchanged", original, *copy))
      return error;
    Simulation simulation = simulateFully(original, *copy, kAuditSeeds, ties);
    result.runs += simulation.runs;
    result.faultyRuns += simulation.faultyRuns;
    result.definedRuns += simulation.definedRuns;
    Verdict verdict = check(original, *copy);
    ++result.unchanged[static_cast<size_t>(verdict)];
    return finish(
        verdict == Verdict::Proved
            ? ""
            : formatv("unchanged-{0}-{1}", toString(verdict), seed).str());
  }

  llvm::Error judgeMutant(ModuleOp original, const Mutant &mutant,
                          unsigned index) {
    std::string comment =
        formatv("{0} at {1}: {2}", mutant.op, mutant.location, mutant.change);
    if (llvm::Error error = keep(kRunning, comment, original, *mutant.module))
      return error;
    Simulation simulation =
        simulateFully(original, *mutant.module, kAuditSeeds, ties);
    Verdict verdict = check(original, *mutant.module);
    auto column = static_cast<size_t>(verdict);
    ++result.changes[{mutant.op, mutant.change}][column];
    if (!simulation.failure) {
      ++(simulation.definedRuns ? result.right : result.undecided)[column];

      return finish("");
    }
    ++result.wrong[column];
    if (verdict == Verdict::Refuted)
      return finish("");
    comment +=
        formatv("; {0}: {1}", simulation.failure->kind,
                StringRef(simulation.failure->message).split('\n').first);
    return llvm::joinErrors(
        keep(formatv("wrong-{0}-{1}-{2}", toString(verdict), seed, index).str(),
             comment, original, *mutant.module),
        finish(""));
  }

  Verdict check(ModuleOp before, ModuleOp after) const {
    FailureOr<Report> report =
        verifyTransformation(before, after,
                             {.timeoutSeconds = options.timeoutSeconds,
                              .beforeTies = ties,
                              .afterTies = ties});
    return failed(report) ? Verdict::Unknown : report->getVerdict();
  }

  llvm::Error keep(StringRef name, const std::string &comment, ModuleOp before,
                   ModuleOp after) const {
    if (options.keepDirectory.empty())
      return llvm::Error::success();
    if (llvm::Error error = createFolder(options.keepDirectory))
      return error;
    std::string stem = formatv("{0}/{1}", options.keepDirectory, name);
    StringRef flags = ties == Ties::Value
                          ? "// flags: --before-ties=value --after-ties=value\n"
                          : "";
    return llvm::joinErrors(
        writeFile(stem + ".mlir", print(before) + "\n"),
        writeFile(stem + ".after.mlir",
                  formatv("{0}\n// {1}\n{2}", after, comment, flags).str()));
  }

  /// Gives the running pair its `name`, or removes it if there is none.
  llvm::Error finish(const std::string &name) const {
    for (StringRef suffix : {".mlir", ".after.mlir"}) {
      if (options.keepDirectory.empty())
        break;
      std::string path =
          formatv("{0}/{1}{2}", options.keepDirectory, kRunning, suffix);
      if (std::error_code code =
              name.empty()
                  ? llvm::sys::fs::remove(path)
                  : llvm::sys::fs::rename(path, options.keepDirectory + "/" +
                                                    name + suffix))
        return llvm::createFileError(path, code);
    }
    return llvm::Error::success();
  }

  /// Each pair is written under this name first, so that a crash leaves it
  /// behind.
  static constexpr StringLiteral kRunning = "running";

  const AuditOptions &options;
  Ties ties;
  MutationResult result;
  uint64_t seed = 0;
  unsigned mutants = 0;
};
} // namespace

llvm::Expected<MutationResult> runMutationAudit(const AuditOptions &options) {
  return MutationAuditor(options).run();
}

void printAudit(raw_ostream &stream, const MutationResult &result) {
  printTallyHead(stream, "pairs");
  printTally(stream, "unchanged", result.unchanged);
  printTally(stream, "simulator: wrong", result.wrong);
  printTally(stream, "simulator: right", result.right);
  printTally(stream, "simulator: undecided", result.undecided);
  stream << "\n| op | change | proved | mutants |\n| --- | --- | --- | --- |\n";
  for (const auto &[key, tally] : result.changes)
    if (unsigned proved = tally[static_cast<size_t>(Verdict::Proved)])
      stream << formatv("| {0} | {1} | {2} | {3} |\n", key.first, key.second,
                        proved, sum(tally));
  stream
      << formatv(
             "\nruns of unchanged programs: {0}, of which {1} have a fault and {2} are inconclusive\n",
             result.runs, result.faultyRuns,
             result.runs - result.faultyRuns - result.definedRuns)
      << "audited: "
      << sum(result.wrong) + sum(result.right) + sum(result.undecided)
      << "\nfalse proofs: " << result.countFalseProofs() << '\n';
}

} // namespace weir::fuzz
