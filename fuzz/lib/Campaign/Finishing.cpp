#include "Campaign/Finishing.h"
#include "Campaign/SourceReduction.h"
#include "Edit/Edits.h"
#include "Edit/Reducer.h"
#include "Functions/Functions.h"
#include "Report/Diff.h"
#include "Report/Graph.h"
#include "Report/Report.h"
#include "Support/Input.h"

#include "llvm/Support/FileSystem.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

llvm::Expected<bool> reduceToFile(const Subject &subject, ModuleOp program,
                                  const Failure &failure, const Twine &path,
                                  double seconds) {
  auto showsFault = [&](ModuleOp, StringRef text) -> llvm::Expected<bool> {
    llvm::Expected<Result> shown =
        subject.runApart(*program.getContext(), text, /*mayRefuse=*/true);
    if (!shown)
      return shown.takeError();
    return *shown && (*shown)->isSameAs(failure);
  };
  return reduce(program, {showsFault,
                          [&](StringRef text) { return writeFile(path, text); },
                          seconds});
}

/// Adds a diff and a graph, and has the message name the lines of the files
/// that the finding keeps.
static void illustrate(ModuleOp before, Failure &failure) {
  failure.evidence.diff = diffPrograms(print(before), failure.output);
  FirstError ignored(*before.getContext());
  OwningOpRef<ModuleOp> after =
      parseModule(*before.getContext(), failure.output, "reduced.after.mlir",
                  Verification::None);
  VerifyOptions options{.timeoutSeconds = 5};
  options.expectScheduled = failure.kind == "unscheduled";
  FailureOr<Report> report = after
                                 ? verifyTransformation(before, *after, options)
                                 : FailureOr<Report>();
  if (failed(report))
    return;
  ScheduleGraph graph;
  std::string message;
  llvm::raw_string_ostream stream(message);
  NamedFunctions inputs = getFunctions(before),
                 outputs = getFunctions(*after, before);
  for (const FunctionReport &function : report->functions) {
    if (!function.faults.empty())
      printReport(stream, function, {"reduced.mlir", "reduced.after.mlir"});
    if (outputs.contains(function.name))
      graph.addPair(inputs.lookup(function.name), outputs[function.name],
                    function);
  }
  failure.evidence.graph = graph.toDOT();
  if (!message.empty())
    failure.message = message;
}

/// Gives the failure of what is left at `path`.
static llvm::Expected<Result>
reduceStream(const Subject &subject, const std::string &path, double seconds,
             llvm::json::Object &record, bool &isFinished) {
  std::unique_ptr<MLIRContext> context = createContext();
  // First to reduce what an earlier try has left, and then to describe the
  // result.
  for (bool isReduced = false;; isReduced = true) {
    llvm::Expected<std::string> text = readFile(path);
    if (!text)
      return text.takeError();
    llvm::Expected<Result> failure = subject.runApart(*context, *text);
    // What crashes the parser cannot be edited as IR.
    if (!failure || !*failure ||
        (subject.target->mutatesText() && (*failure)->kind != "error"))
      return failure;
    OwningOpRef<ModuleOp> program = parseQuietly(*context, *text);
    if (isReduced) {
      record["ops"] = llvm::count_if(listOps(*program), isCounted);
      if (!(*failure)->output.empty())
        illustrate(*program, **failure);
      return failure;
    }
    if (llvm::Error error =
            reduceToFile(subject, *program, **failure, path, seconds)
                .moveInto(isFinished))
      return error;
  }
}

/// Whether a symptom has been filed that no reduction has started from.
static bool hasNewSymptom(const Twine &folder,
                          const llvm::json::Object &record) {
  return hasLateSymptom(folder) && !record.get("late_symptom");
}

static llvm::Expected<Result>
reduceFromSource(const Subject &subject, const std::string &folder,
                 double seconds, llvm::json::Object &record, bool &isFinished) {
  // Wrong numbers that depend on timing may take more than one run to show.
  constexpr unsigned kTries = 3;
  bool startsOver = hasNewSymptom(folder, record);
  if (startsOver)
    record["late_symptom"] = true;
  std::string path = folder + "/" + kSourceName.str();
  llvm::Expected<std::string> text =
      readFile(startsOver ? (folder + kLateSymptomFile).str() : path);
  if (!text)
    return text.takeError();
  Result failure;
  for (unsigned tries = startsOver || record.get("symptom") ? kTries : 1;
       tries-- && (!failure || failure->evidence.symptom.empty());)
    if (llvm::Error error =
            subject.runApart(*createContext(), *text).moveInto(failure))
      return error;
  if (!failure || failure->cause != record.getString("cause"))
    return std::nullopt;
  auto keep = [&](StringRef best) { return writeFile(path, best); };
  if (llvm::Error error = keep(failure->evidence.program))
    return error;
  if (llvm::Error error =
          reduceSource(subject, *failure, keep, seconds, /*keepsFlags=*/false)
              .moveInto(isFinished))
    return error;
  if (std::optional<size_t> ops =
          countSourceOps(failure->evidence.program, subject.compiler))
    record["ops"] = *ops;
  return failure;
}

static llvm::Error reduceFinding(const std::string &folder, double seconds,
                                 llvm::json::Object &record) {
  llvm::Expected<Subject> subject =
      Subject::fromJSON(record, getCampaignOf(folder));
  if (!subject)
    return subject.takeError();
  bool isFinished = true;
  llvm::Expected<Result> failure =
      subject->takesSource()
          ? reduceFromSource(*subject, folder, seconds, record, isFinished)
          : reduceStream(*subject, folder + "/reduced.mlir", seconds, record,
                         isFinished);
  if (!failure)
    return failure.takeError();
  record["reproduces"] = failure->has_value();
  if (isFinished)
    record["reduced"] = true;
  else
    record.erase("reduced");
  return *failure ? describeFailure(folder, **failure, record)
                  : llvm::Error::success();
}

bool needsReducing(const Twine &folder, const llvm::json::Object &record) {
  return !record.get("reduced") || hasNewSymptom(folder, record);
}

llvm::Error finishFinding(StringRef folder, double seconds) {
  // The lock goes with this process, however that ends.
  int lock = 0;
  if (std::error_code error = fs::openFileForWrite(folder + "/.lock", lock))
    return llvm::createFileError(folder, error);
  if (fs::tryLockFile(lock))
    return llvm::Error::success();
  llvm::Expected<llvm::json::Object> record =
      readRecord(folder + "/finding.json");
  if (!record || !needsReducing(folder, *record))
    return record.takeError();
  // A symptom may come while the finding is being reduced.
  do {
    if (llvm::Error error = reduceFinding(folder.str(), seconds, *record))
      return error;
  } while (hasNewSymptom(folder, *record));
  return writeRecord(folder + "/finding.json", std::move(*record));
}

} // namespace weir::fuzz
