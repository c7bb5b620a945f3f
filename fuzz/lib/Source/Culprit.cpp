#include "Source/Culprit.h"
#include "Compiler/Tool.h"
#include "Pipeline/Stages.h"
#include "Report/Diff.h"
#include "Source/Runner.h"

namespace weir::fuzz {

llvm::Expected<std::string> findFailingPass(Words words, StringRef input,
                                            double seconds,
                                            const Scratch &folder) {
  llvm::append_values(words, "--mlir-print-ir-before-all",
                      "--mlir-print-skip-regions");
  llvm::Expected<Ending> ending = launch(words, input, seconds, &folder);
  if (!ending)
    return ending.takeError();
  // Passes go on with other functions after an error.
  std::string pass;
  (void)readDumps(StringRef(ending->errors).split(" error: ").first,
                  [&](const DumpRef &dump) { pass = dump->pass; });
  return pass;
}

namespace {
/// Follows the dumps of a compile until the numbers go wrong.
class Tracer {
public:
  explicit Tracer(const Model &model)
      : entry(findEntry(*model.module)), calls(*model.source.getInputs(entry)),
        expected(evaluate(*model.module, calls).results) {}

  void add(const DumpRef &dump) {
    // Constant evaluation compiles a module of its own.
    if (wrong || StringRef(dump->text).contains("jit_eval"))
      return;
    if (!isWrapper(dump->pass))
      suspects.push_back(dump->pass);
    OwningOpRef<ModuleOp> module = parseQuietly(*context, dump->text);
    Evaluation evaluation =
        module ? evaluate(*module, calls) : Evaluation{Evaluation::Unsupported};
    if (evaluation.outcome == Evaluation::Unsupported) {
      obstacle = evaluation.problem;
    } else if (llvm::equal(evaluation.results, expected,
                           [](const Tensors &a, const Tensors &b) {
                             return llvm::equal(a, b, looksSame);
                           })) {
      suspects.clear();
      right = std::move(module);
    } else {
      wrong = std::move(module);
    }
  }

  const std::unique_ptr<MLIRContext> context = createContext();
  /// The last module that gives the true results, and the first that does not.
  OwningOpRef<ModuleOp> right, wrong;
  /// The passes since `right`.
  Words suspects;
  std::string obstacle;

private:
  FunctionOpInterface entry;
  const std::vector<Tensors> calls, expected;
};
} // namespace

llvm::Error explainWrongRun(const Compiler &compiler, const Scratch &folder,
                            const Model &model, const Judgement &judgement,
                            Failure &failure) {
  Words words = {compiler.tool,
                 kSourceName.str(),
                 "--compile-to=stream",
                 "--mlir-print-ir-after-all",
                 "--mlir-print-ir-after-change",
                 "--mlir-print-ir-module-scope",
                 "--mlir-print-op-generic",
                 "--mlir-disable-threading"};
  limitProofs(compiler, words);
  // The numbers of a parameter would not be in the dumps.
  llvm::copy_if(
      model.source.flags, std::back_inserter(words),
      [](StringRef flag) { return !flag.contains("parameter-export"); });
  llvm::Expected<Ending> ending = launch(words, "", compiler.seconds, &folder);
  if (!ending)
    return ending.takeError();
  Tracer tracer(model);
  (void)readDumps(ending->errors,
                  [&](const DumpRef &dump) { tracer.add(dump); });

  if (failure.cause.empty())
    failure.cause = "other numbers are computed";
  auto conclude = [&](StringRef culprit, const Twine &explanation) {
    failure.cause.insert(0, (culprit + ": ").str());
    failure.message += ("\n" + explanation).str();
    return llvm::Error::success();
  };
  const Words &suspects = tracer.suspects;
  ArrayRef<std::string> undecidedPasses = judgement.undecided,
                        late = undecidedPasses.drop_front(
                            judgement.earlyUndecided);
  if (!tracer.wrong && suspects.empty())
    return late.empty()
               ? conclude(
                     "after the Stream phase",
                     "The Stream passes are proved, and their last module gives the true results.")
               : conclude(
                     "undecided",
                     "The last module of the Stream phase gives the true "
                     "results unless it has a race, but the checker cannot "
                     "decide " +
                         late.front() + ".");
  if (!tracer.wrong || suspects.empty())
    return conclude("undecided",
                    "No step is refuted, and the last module of the "
                    "Stream phase cannot be evaluated: " +
                        tracer.obstacle);

  if (tracer.right) {
    failure.evidence.before = print(*tracer.right);
    failure.output = print(*tracer.wrong);
    failure.evidence.diff =
        diffPrograms(failure.evidence.before, failure.output);
  }
  bool isInStreamPhase = llvm::any_of(suspects, [](StringRef pass) {
    return pass.starts_with("iree-stream-");
  });
  isInStreamPhase |= StringRef(failure.evidence.before).contains("!stream.");
  for (const std::string &pass : suspects)
    if (llvm::is_contained(undecidedPasses, pass) ||
        llvm::is_contained(undecidedPasses, "all")) {
      failure.evidence.pass = pass;
      return conclude("undecided: " + pass,
                      "The numbers go wrong at or near " + pass +
                          ", which the checker cannot decide.");
    }
  std::string span = suspects.size() == 1 ? "in " + suspects.front()
                                          : "between " + suspects.front() +
                                                " and " + suspects.back();
  if (isInStreamPhase || llvm::all_of(suspects, [](StringRef pass) {
        return pass.starts_with("iree-util-");
      })) {
    failure.evidence.blamesChecker = true;
    return conclude("a false proof", "The numbers go wrong " + span +
                                         ", though every step is proved.");
  }
  failure.evidence.pass = suspects.back();
  return conclude("before the Stream phase: " + suspects.back(),
                  "The numbers go wrong " + span +
                      ", which is outside the checked phases.");
}

} // namespace weir::fuzz
