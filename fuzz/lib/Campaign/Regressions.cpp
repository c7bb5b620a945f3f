#include "Campaign/Regressions.h"
#include "Campaign/Findings.h"
#include "Support/Input.h"
#include "weir/Verify.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

static constexpr StringLiteral kOutputSuffix = ".after.mlir";

/// The value of a `// key: value` line among the first comments.
static StringRef readField(StringRef text, StringRef key) {
  text.consume_front("\xEF\xBB\xBF");
  for (StringRef line : llvm::split(text, '\n')) {
    if (!line.consume_front("//"))
      break;
    if (auto [name, value] = line.split(':'); name.trim() == key)
      return value.trim();
  }
  return "";
}

/// The verdict on a pair, and then the kinds of its faults.
static SmallVector<std::string> judgePair(StringRef before, StringRef after,
                                          StringRef target) {
  std::unique_ptr<MLIRContext> context = createContext();
  FirstError ignored(*context);
  OwningOpRef<ModuleOp> input = parseModule(*context, before, "before.mlir"),
                        output = parseModule(*context, after, "after.mlir",
                                             Verification::None);
  FailureOr<Report> report =
      input && output
          ? verifyTransformation(
                *input, *output,
                {.expectScheduled = target == "prove" || target == "schedule"})
          : FailureOr<Report>();
  if (failed(report))
    return {"invalid"};
  SmallVector<std::string> words = {toString(report->getVerdict()).str()};
  for (const FunctionReport &function : report->functions)
    for (const Fault &fault : function.faults)
      words.push_back(fault.kind);
  return words;
}

static llvm::Expected<Result> replayPair(StringRef path, StringRef after) {
  llvm::Expected<std::string> before =
      readFile(path.drop_back(kOutputSuffix.size()) + ".mlir");
  if (!before)
    return before.takeError();
  StringRef expected = readField(after, "expect");
  SmallVector<std::string> found =
      judgePair(*before, after, readField(*before, "target"));
  if (llvm::all_of(llvm::split(expected, ' '), [&](StringRef word) {
        return llvm::is_contained(found, word);
      }))
    return std::nullopt;
  return Failure{"error", "",
                 formatv("expected \"{0}\", but the checker says \"{1}\"",
                         expected, llvm::join(found, " "))};
}

static llvm::Expected<Result> replayFile(StringRef path,
                                         llvm::json::Object settings,
                                         const ReplayOptions &options) {
  Buffer buffer = readInput(path);
  if (!buffer)
    return llvm::createStringError("cannot replay " + path);
  StringRef text = buffer->getBuffer();
  if (int version = 0;
      !readField(text, "weir-regression").getAsInteger(10, version) &&
      version > kFormatVersion)
    return llvm::createFileError(
        path, llvm::createStringError("a newer Weir wrote it"));
  if (path.ends_with(kOutputSuffix) && !readField(text, "expect").empty())
    return replayPair(path, text);

  for (StringRef key : {"target", "pipeline"})
    if (StringRef value = readField(text, key); !value.empty())
      settings.try_emplace(key, value.str());
  settings.try_emplace("target", "prove");
  for (auto [key, value] : {std::pair{"target", options.target},
                            {"tool", options.compiler.tool},
                            {"pipeline", options.compiler.pipeline}})
    if (!value.empty())
      settings[key] = value;
  settings.try_emplace("tool_timeout", options.compiler.seconds);
  llvm::Expected<Subject> subject = Subject::fromJSON(settings);
  if (!subject)
    return llvm::createFileError(path, subject.takeError());

  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, context.get());
  if (!subject->target->mutatesText() && !parseModule(*context, text, path))
    return llvm::createStringError(path + " is not a valid program");
  return subject->runApart(*context, text);
}

llvm::Expected<unsigned> replay(StringRef path, const ReplayOptions &options) {
  bool isFinding = fs::exists(path + "/finding.json");
  if (!isFinding && fs::is_directory(path)) {
    unsigned failures = 0;
    bool isCampaign = fs::exists(path + "/campaign.json");
    for (const std::string &entry :
         listFolder(path + (isCampaign ? "/findings" : ""))) {
      bool isProgram = llvm::is_contained({"", ".mlir", ".mlirbc"},
                                          llvm::sys::path::extension(entry));
      llvm::Expected<unsigned> more =
          isProgram || fs::is_directory(entry) ? replay(entry, options) : 0;
      if (!more)
        return more;
      failures += *more;
    }
    return failures;
  }
  llvm::Expected<llvm::json::Object> settings =
      isFinding ? readRecord(path + "/finding.json") : llvm::json::Object();
  if (!settings)
    return settings.takeError();
  std::string file = (path + (isFinding ? "/reduced.mlir" : "")).str();
  llvm::Expected<Result> failure = replayFile(file, *settings, options);
  if (!failure)
    return failure.takeError();
  llvm::outs() << file << ": "
               << (*failure ? (*failure)->kind + ": " +
                                  StringRef((*failure)->message).rtrim().str()
                            : "passes")
               << '\n';
  return failure->has_value();
}

llvm::Expected<std::string>
promote(StringRef finding, StringRef regressionsFolder, StringRef name) {
  llvm::Expected<llvm::json::Object> record =
      readRecord(finding + "/finding.json");
  if (!record)
    return record.takeError();
  llvm::Expected<std::string> program = readFile(finding + "/reduced.mlir");
  if (!program)
    return program.takeError();
  auto get = [&](StringRef key) {
    return record->getString(key).value_or("").split('\n').first;
  };
  std::string compiler = Compiler{get("tool").str()}.getName();
  std::string text = formatv("// weir-regression: {0}\n// target: {1}\n// "
                             "compiler: {2}\n// fault: {3}: {4}\n",
                             kFormatVersion, get("target"), compiler,
                             get("kind"), get("cause"));
  // Another compiler's passes are nothing that we could run.
  if (get("tool").empty() && !get("pipeline").empty())
    text += formatv("// pipeline: {0}\n", get("pipeline"));
  text += *program;

  std::string folder =
      (regressionsFolder + "/" + StringRef(compiler).split("-opt").first).str();
  std::string stem =
      (folder + "/" +
       (name.empty() ? llvm::sys::path::filename(finding.rtrim('/')) : name))
          .str();
  if (llvm::expectedToOptional(readFile(stem + ".mlir")).value_or(text) != text)
    return llvm::createStringError(
        stem + ".mlir is another regression; choose a --name");
  if (llvm::Error error = createFolder(folder))
    return error;
  if (llvm::Error error = writeFile(stem + ".mlir", text))
    return error;
  // A wrong output stays as a test of the checker.
  std::optional<std::string> output =
      llvm::expectedToOptional(readFile(finding + "/reduced" + kOutputSuffix));
  if (SmallVector<std::string> verdict =
          judgePair(text, output.value_or(text), get("target"));
      output && verdict.size() > 1)
    if (llvm::Error error = writeFile(
            stem + kOutputSuffix,
            formatv("// expect: {0} {1}\n{2}", verdict[0], verdict[1], *output)
                .str()))
      return error;
  return stem + ".mlir";
}

} // namespace weir::fuzz
