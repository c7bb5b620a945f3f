#include "Campaign/Findings.h"
#include "Compiler/ProgramText.h"
#include "Report/Graph.h"
#include "Report/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

/// While a finding has this file, no run has reported it.
static constexpr StringLiteral kUnreported = "/.unreported";

static std::string getBlamed(const Compiler &compiler, const Failure &failure) {
  return (failure.evidence.blamesChecker ? Compiler() : compiler).getName();
}

std::string getFindingId(const Compiler &compiler, const Failure &failure) {
  return formatv("{0}-{1}-{2:x-8}",
                 StringRef(getBlamed(compiler, failure)).ltrim('.'),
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

std::vector<std::string> claimFindings(const Twine &findingsFolder) {
  std::vector<std::string> paths = listFindings(findingsFolder);
  llvm::erase_if(paths, [](const std::string &path) {
    return bool(fs::remove(path + kUnreported, /*IgnoreNonExisting=*/false));
  });
  return paths;
}

std::string getCampaignOf(const Twine &finding) {
  return (finding + "/../..").str();
}

std::string getReplayCommand(StringRef folder) {
  // It must not look like a flag, or a file of flags.
  bool isPlain = !folder.starts_with("-") && !folder.starts_with("@");
  return quoteCommand(
      {"weir-fuzz", "replay", ((isPlain ? "" : "./") + folder).str()});
}

llvm::Error describeFailure(const std::string &folder, const Failure &failure,
                            llvm::json::Object &record) {
  const Evidence &evidence = failure.evidence;
  for (auto [key, text] : {std::pair{"message", &failure.message},
                           {"guilty_pass", &evidence.pass},
                           {"symptom", &evidence.symptom},
                           {"expected", &evidence.expected},
                           {"actual", &evidence.actual},
                           {"passes", &evidence.pipeline}})
    if (text->empty())
      record.erase(key);
    else
      record[key] = toJSONText(*text);
  // A picture is an extra, so one that cannot be drawn is no error.
  std::string picture =
      evidence.graph.empty()
          ? ""
          : llvm::expectedToOptional(drawGraph(evidence.graph, "svg"))
                .value_or("");
  for (auto [name, text] : {std::pair{"stderr.txt", &failure.errors},
                            {"reduced.before.mlir", &evidence.before},
                            {"reduced.after.mlir", &failure.output},
                            {"reduced.diff", &evidence.diff},
                            {"graph.svg", &std::as_const(picture)}})
    if (text->empty())
      fs::remove(folder + "/" + name);
    else if (llvm::Error error = writeFile(folder + "/" + name, *text))
      return error;
  return llvm::Error::success();
}

bool hasLateSymptom(const Twine &folder) {
  return fs::exists(folder + kLateSymptomFile);
}

bool isSettled(StringRef findingsFolder, const Subject &subject,
               const Failure &failure) {
  std::string folder =
      (findingsFolder + "/" + getFindingId(subject.compiler, failure)).str();
  if (!fs::exists(folder))
    return false;
  if (failure.evidence.symptom.empty() || hasLateSymptom(folder))
    return true;
  std::optional<llvm::json::Object> record =
      llvm::expectedToOptional(readRecord(folder + "/finding.json"));
  return !record || record->get("symptom");
}

llvm::Error fileFinding(StringRef findingsFolder, const Subject &subject,
                        StringRef input, const Failure &failure) {
  if (isSettled(findingsFolder, subject, failure))
    return llvm::Error::success();
  SmallString<128> folder(
      {findingsFolder, "/", getFindingId(subject.compiler, failure)}),
      draft;
  if (fs::exists(folder))
    return writeFile(folder + kLateSymptomFile, input);
  fs::createUniquePath(".draft-%%%%%%%%", draft, /*MakeAbsolute=*/false);
  draft = (findingsFolder + "/" + draft).str();

  llvm::json::Object record = subject.toJSON((findingsFolder + "/..").str());
  record["kind"] = failure.kind;
  record["cause"] = toJSONText(failure.cause);
  record["command"] = toJSONText(getReplayCommand(
      ("findings/" + llvm::sys::path::filename(folder)).str()));
  record["found"] = getTime();

  if (failure.evidence.blamesChecker)
    record["blames_checker"] = true;
  llvm::json::Array formerIds;
  for (const auto &[kind, cause] : failure.formerly)
    formerIds.push_back(
        toJSONText(getFindingId(subject.compiler, {kind, cause})));
  if (!formerIds.empty())
    record["former_ids"] = std::move(formerIds);
  std::string text = subject.takesSource() ? input.str() : toPlainText(input);
  llvm::Error error = createFolder(draft);
  for (StringRef name : {"/input.mlir", "/reduced.mlir"})
    error = error ? std::move(error) : writeFile(draft + name, text);
  error = error ? std::move(error) : writeFile(draft + kUnreported, "");
  error = error ? std::move(error)
                : describeFailure(std::string(draft), failure, record);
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

} // namespace weir::fuzz
