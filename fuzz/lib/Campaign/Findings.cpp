#include "Campaign/Findings.h"
#include "Edit/Edits.h"
#include "Edit/Reducer.h"
#include "Functions/Functions.h"
#include "ProgramText.h"
#include "Report/Graph.h"
#include "Report/Report.h"
#include "Support/Input.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

std::string getFindingId(const Compiler &compiler, const Failure &failure) {
  return formatv("{0}-{1}-{2:x-8}", StringRef(compiler.getName()).ltrim('.'),
                 failure.kind,
                 static_cast<uint32_t>(
                     llvm::xxh3_64bits(failure.cause + compiler.pipeline)));
}

std::vector<std::string> listFindings(const Twine &findingsFolder) {
  std::vector<std::string> paths = listFolder(findingsFolder);
  llvm::erase_if(paths, [](const std::string &path) {
    return !fs::exists(path + "/finding.json");
  });
  return paths;
}

llvm::StringSet<> parseFindingIds(StringRef text) {
  const llvm::Regex lead("^([0-9]+ s: found |([^#:]*/)?findings/)");
  llvm::StringSet<> ids;
  text.consume_front("\xEF\xBB\xBF");
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    ids.insert(llvm::getToken(line, " \t:/").first);
    if (SmallVector<StringRef> found; lead.match(line, &found))
      line = line.drop_front(found.front().size());
    ids.insert(llvm::getToken(line, " \t:/").first);
    // The name of a tool may have spaces.
    ids.insert(line.split(": ").first);
  }
  return ids;
}

bool isKnown(StringRef folder, const llvm::StringSet<> &known) {
  if (known.contains(llvm::sys::path::filename(folder)))
    return true;
  std::optional<llvm::json::Object> record =
      llvm::expectedToOptional(readRecord(folder + "/finding.json"));
  const llvm::json::Array *ids =
      record ? record->getArray("former_ids") : nullptr;
  return ids && llvm::any_of(*ids, [&](const llvm::json::Value &id) {
           return id.getAsString() && known.contains(*id.getAsString());
         });
}

std::string getReplayCommand(StringRef folder) {
  SmallString<128> path(folder);
  fs::make_absolute(path);
  return quoteCommand({"weir-fuzz", "replay", std::string(path)});
}

static llvm::Error keepErrors(const Twine &folder, const Failure &failure) {
  return failure.errors.empty()
             ? llvm::Error::success()
             : writeFile(folder + "/stderr.txt", failure.errors);
}

llvm::Error fileFinding(StringRef findingsFolder, const Subject &subject,
                        StringRef input, const Failure &failure) {
  SmallString<128> folder(
      {findingsFolder, "/", getFindingId(subject.compiler, failure)}),
      draft;
  if (fs::exists(folder))
    return llvm::Error::success();
  fs::createUniquePath(".draft-%%%%%%%%", draft, /*MakeAbsolute=*/false);
  draft = (findingsFolder + "/" + draft).str();

  llvm::json::Object record = subject.toJSON();
  record["kind"] = failure.kind;
  record["cause"] = toJSONText(failure.cause);
  record["message"] = toJSONText(failure.message);
  record["command"] = toJSONText(getReplayCommand(folder));
  record["found"] = getTime();
  llvm::json::Array formerIds;
  for (const auto &[kind, cause] : failure.formerly)
    formerIds.push_back(
        toJSONText(getFindingId(subject.compiler, {kind, cause})));
  if (!formerIds.empty())
    record["former_ids"] = std::move(formerIds);
  std::string text = toPlainText(input);
  llvm::Error error = createFolder(draft);
  for (StringRef name : {"/input.mlir", "/reduced.mlir"})
    error = error ? std::move(error) : writeFile(draft + name, text);
  error = error ? std::move(error) : keepErrors(draft, failure);
  error = error ? std::move(error)
                : writeRecord(draft + "/finding.json", std::move(record));
  // Another job may have filed the same cause meanwhile.
  if (std::error_code code =
          error ? std::error_code() : fs::rename(draft, folder);
      code && !fs::exists(folder))
    error = llvm::createFileError(folder, code);
  fs::remove_directories(draft);
  return error;
}

llvm::Expected<bool> reduceToFile(const Subject &subject, ModuleOp program,
                                  const Failure &failure, const Twine &path,
                                  double seconds) {
  auto showsFault = [&](StringRef text) -> llvm::Expected<bool> {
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

/// A picture is an extra, so one that cannot be drawn is no error.
static void drawOutput(ModuleOp before, const Failure &failure,
                       const Twine &path) {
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
  NamedFunctions functions = getFunctions(*after, before);
  for (const FunctionReport &function : report->functions)
    if (functions.contains(function.name))
      graph.add(functions[function.name], function);
  llvm::consumeError(graph.write(path.str()));
}

static llvm::Error reduceFinding(const std::string &folder, double seconds,
                                 llvm::json::Object &record) {
  llvm::Expected<Subject> subject = Subject::fromJSON(record);
  if (!subject)
    return subject.takeError();
  std::unique_ptr<MLIRContext> context = createContext();
  std::string path = folder + "/reduced.mlir";
  bool isFinished = true;
  // First to reduce what an earlier try has left, and then to describe the
  // result.
  for (bool isReduced : {false, true}) {
    llvm::Expected<std::string> text = readFile(path);
    if (!text)
      return text.takeError();
    llvm::Expected<Result> failure = subject->runApart(*context, *text);
    if (!failure)
      return failure.takeError();
    record["reproduces"] = failure->has_value();
    // What crashes the parser cannot be edited as IR.
    if (!*failure ||
        (subject->target->mutatesText() && (*failure)->kind != "error"))
      break;
    OwningOpRef<ModuleOp> program = parseQuietly(*context, *text);
    if (!isReduced) {
      if (llvm::Error error =
              reduceToFile(*subject, *program, **failure, path, seconds)
                  .moveInto(isFinished))
        return error;
      continue;
    }
    record["ops"] = llvm::count_if(listOps(*program), isCounted);
    record["message"] = toJSONText((*failure)->message);
    if (llvm::Error error = keepErrors(folder, **failure))
      return error;
    if ((*failure)->output.empty())
      break;
    if (llvm::Error error =
            writeFile(folder + "/reduced.after.mlir", (*failure)->output))
      return error;
    drawOutput(*program, **failure, folder + "/graph.svg");
  }
  if (isFinished)
    record["reduced"] = true;
  return llvm::Error::success();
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
  if (!record || record->get("reduced"))
    return record.takeError();
  if (llvm::Error error = reduceFinding(folder.str(), seconds, *record))
    return error;
  return writeRecord(folder + "/finding.json", std::move(*record));
}

} // namespace weir::fuzz
