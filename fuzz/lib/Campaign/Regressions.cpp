#include "Campaign/Regressions.h"
#include "Campaign/Findings.h"
#include "Compiler/ProgramText.h"
#include "Reference/SourceCase.h"
#include "Support/Input.h"
#include "weir/Verify.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

static constexpr StringLiteral kOutputSuffix = ".after.mlir";
/// A right output, beside a wrong one.
static constexpr StringLiteral kRightSuffix = ".right.mlir";

/// A seed may be a regression, whose fields must not become those of another.
static StringRef dropFields(StringRef text) {
  while (
      text.starts_with("//") &&
      llvm::is_contained({"weir-regression", "target", "compiler", "fault",
                          "pipeline", "tool-pipeline", "expect", "before-ties",
                          "after-ties", "pass", "guilty", "symptom"},
                         text.drop_front(2).split(':').first.trim()))
    text = text.split('\n').second;
  return text;
}

static Ties readTies(StringRef text, StringRef key) {
  return readField(text, key) == "value" ? Ties::Value : Ties::Reference;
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
                {.expectScheduled = target == "prove" || target == "schedule",
                 .beforeTies = readTies(after, "before-ties"),
                 .afterTies = readTies(after, "after-ties")})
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
      readFile(path.rsplit('.').first.rsplit('.').first + ".mlir");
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

/// Without IREE, a source program can still show that its results are true.
static llvm::Expected<Result> replayResults(StringRef path, StringRef text) {
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  llvm::Expected<OwningOpRef<ModuleOp>> module =
      parseProgram(*context, text, path);
  if (!module)
    return module.takeError();
  SourceCase stated = SourceCase::parse(text), computed = stated;
  std::optional<std::vector<Tensors>> calls =
      stated.getInputs(findEntry(**module));
  if (stated.results.empty())
    return llvm::createFileError(
        path, llvm::createStringError("it states no results; give --tool"));
  if (!calls)
    return Failure{"error", "", "its inputs do not suit its arguments"};
  Evaluation evaluation = computed.setCalls(**module, *calls);
  if (evaluation.outcome != Evaluation::Done)
    return Failure{"error", "", evaluation.problem};
  if (computed.results != stated.results)
    return Failure{"value", "",
                   "its results are " + llvm::join(computed.results, "; ")};
  return std::nullopt;
}

/// The message names the places of a copy, whose first comments may differ.
/// Gives it with those of `text`, the file at `path`.
static std::string relocate(const Failure &failure, StringRef text,
                            StringRef path) {
  auto countHeaderLines = [](StringRef file) {
    return static_cast<int>(
        file.drop_back(SourceCase::parse(file).program.size()).count('\n'));
  };
  StringRef copy = failure.evidence.program;
  int shift =
      copy.empty() ? 0 : countHeaderLines(text) - countHeaderLines(copy);
  std::string name = (kSourceName + ":").str();
  auto parts = llvm::to_vector(llvm::split(failure.message, name));
  std::string message = parts.front().str();
  for (StringRef rest : llvm::drop_begin(parts)) {
    int line = 0;
    message += rest.consumeInteger(10, line)
                   ? name
                   : formatv("{0}:{1}", path, line + shift).str();
    message += rest;
  }
  return message;
}

/// `settings` is the record of a finding, or empty. Sets `tested` to the name
/// of what is under test.
static llvm::Expected<Result> replayFile(StringRef path,
                                         llvm::json::Object settings,
                                         const ReplayOptions &options,
                                         std::string &tested) {
  Buffer buffer = readInput(path);
  if (!buffer)
    return llvm::createStringError("cannot replay " + path);
  StringRef text = buffer->getBuffer();
  if (int version = 0;
      !readField(text, "weir-regression").getAsInteger(10, version) &&
      version > kFormatVersion)
    return llvm::createFileError(
        path, llvm::createStringError("a newer Weir wrote it"));
  if ((path.ends_with(kOutputSuffix) || path.ends_with(kRightSuffix)) &&
      !readField(text, "expect").empty()) {
    tested = "the checker";
    return replayPair(path, text);
  }

  if (settings.empty()) {
    for (StringRef key : {"target", "pipeline", "pass"})
      if (StringRef value = readField(text, key); !value.empty())
        settings[key] = value.str();
    if (StringRef passes = readField(text, "tool-pipeline");
        !passes.empty() && !options.compiler.isOurs())
      settings["pipeline"] = passes.str();
  }
  settings.try_emplace("target", options.compiler.getUsualTarget().str());
  for (auto [key, value] : {std::pair{"target", options.target},
                            {"tool", options.compiler.tool},
                            {"pipeline", options.compiler.pipeline},
                            {"pass", options.compiler.pass}})
    if (!value.empty())
      settings[key] = value;
  if (options.hasSeconds)
    settings["tool_timeout"] = options.compiler.seconds;
  if (!settings.get("tool") && options.target.empty() &&
      !readField(text, "weir-regression").empty() &&
      llvm::is_contained({"compile", "pass"}, readField(text, "target"))) {
    tested = "the reference evaluator";
    return replayResults(path, text);
  }
  // A source program suits both of its targets.
  if (!options.compiler.pass.empty() && options.target.empty())
    settings["target"] = "pass";
  if (options.compiler.pass.empty() && options.target == "compile") {
    settings.erase("pass");
    if (options.compiler.isOurs())
      settings.erase("tool");
  }
  llvm::Expected<Subject> subject = Subject::fromJSON(
      settings, options.compiler.isOurs()
                    ? getCampaignOf(llvm::sys::path::parent_path(path))
                    : "");
  if (!subject)
    return llvm::createFileError(path, subject.takeError());

  tested = subject->compiler.getName();

  std::unique_ptr<MLIRContext> context = createContext();
  if (!subject->target->mutatesText() && !subject->takesSource())
    if (llvm::Error error = parseProgram(*context, text, path).takeError())
      return error;
  llvm::Expected<Result> failure = subject->runApart(*context, text);
  if (!failure)
    return llvm::createFileError(path, failure.takeError());
  if (*failure)
    (*failure)->message = relocate(**failure, text, path);
  return failure;
}

static llvm::Error replayOne(StringRef path, bool isFinding,
                             const ReplayOptions &options,
                             ReplayCounts &counts) {
  llvm::Expected<llvm::json::Object> settings =
      isFinding ? readRecord(path + "/finding.json") : llvm::json::Object();
  if (!settings)
    return settings.takeError();
  std::string file = (path + (isFinding ? "/reduced.mlir" : "")).str(), tested;
  Result failure;
  if (llvm::Error error =
          replayFile(file, *settings, options, tested).moveInto(failure))
    return error;
  ++(failure ? counts.failed : counts.passed);
  llvm::outs() << file << (failure ? ": fails with " : ": passes with ")
               << tested;
  if (failure)
    llvm::outs() << ": " << failure->kind << ": "
                 << StringRef(failure->message).rtrim();
  if (failure && !failure->evidence.pass.empty())
    llvm::outs() << "\n  guilty: " << failure->evidence.pass;
  if (failure && !failure->evidence.symptom.empty())
    llvm::outs() << "\n  symptom: " << failure->evidence.symptom;
  llvm::outs() << '\n';
  llvm::outs().flush();
  return llvm::Error::success();
}

void replay(StringRef path, const ReplayOptions &options,
            ReplayCounts &counts) {
  bool isFinding = fs::exists(path + "/finding.json");
  if (isFinding || !fs::is_directory(path)) {
    if (llvm::Error error = replayOne(path, isFinding, options, counts)) {
      ++counts.untested;
      llvm::WithColor::error(llvm::errs(), "weir-fuzz")
          << toString(std::move(error)) << '\n';
    }
    return;
  }
  for (const std::string &entry : fs::exists(path + "/campaign.json")
                                      ? listFindings(path + "/findings")
                                      : listFolder(path))
    if (fs::is_directory(entry) ||
        llvm::is_contained({"", ".mlir", ".mlirbc"},
                           llvm::sys::path::extension(entry)))
      replay(entry, options, counts);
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
  // Weir may lack another compiler's passes, so those have their own field.
  if (std::string passes = record->getString("pipeline").value_or("").str();
      !passes.empty()) {
    llvm::replace(passes, '\n', ' ');
    text += formatv("// {0}pipeline: {1}\n", get("tool").empty() ? "" : "tool-",
                    passes);
  }
  if (!get("pass").empty())
    text += formatv("// pass: {0}\n", get("pass"));
  if (!get("guilty_pass").empty())
    text += formatv("// guilty: {0}\n", get("guilty_pass"));
  if (!get("symptom").empty())
    text += formatv("// symptom: {0}\n", get("symptom"));
  text += dropFields(toPlainText(*program));
  bool isSource = llvm::is_contained({"compile", "pass"}, get("target"));

  SmallString<128> home;
  if (std::error_code error = fs::real_path(finding, home))
    return llvm::createFileError(finding, error);
  name.consume_back(".mlir");
  if (name.starts_with(".") || name.ends_with(".after"))
    return llvm::createStringError(
        "a --name must not start with a dot or end in .after");
  std::string folder =
      (regressionsFolder + "/" +
       (isSource ? "source" : StringRef(compiler).split("-opt").first))
          .str();
  std::string stem =
      (folder + "/" + (name.empty() ? llvm::sys::path::filename(home) : name))
          .str();
  if (llvm::expectedToOptional(readFile(stem + ".mlir")).value_or(text) != text)
    return llvm::createStringError(
        stem + ".mlir is another regression; choose a --name");
  if (llvm::Error error = createFolder(folder))
    return error;
  if (llvm::Error error = writeFile(stem + ".mlir", text))
    return error;
  if (isSource)
    return stem + ".mlir";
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
