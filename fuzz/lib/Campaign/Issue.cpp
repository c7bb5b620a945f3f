#include "Campaign/Issue.h"
#include "Campaign/Findings.h"
#include "Report/Diff.h"
#include "Report/HTML.h"
#include "Report/Report.h"
#include "Source/Runner.h"

#include "llvm/Support/Path.h"

namespace weir::fuzz {

namespace {
class IssueWriter {
public:
  IssueWriter(const std::string &folder, const llvm::json::Object &record)
      : folder(folder), record(record) {}

  Issue write() {
    bool isSource = llvm::is_contained({"compile", "pass"}, get("target"));
    bool isOfChecker = record.get("blames_checker");
    issue.title = (isOfChecker ? "Weir's checker: " : "") + get("cause");
    std::string version = get("tool_version");
    add(formatv("Found with `{0}`{1}.", getTool(),
                version.empty() ? "" : ": " + version));
    std::string program = read("reduced.mlir");
    if (StringRef(program).starts_with("// weir-choices"))
      program = StringRef(program).split('\n').second;
    add(record.get("reduced") ? "Save this program as `reduced.mlir`:"
                              : "Save this program, which is not yet fully "
                                "reduced, as `reduced.mlir`:",
        program, "mlir");
    isSource ? addCompile(program) : addPasses();
    if (!get("guilty_pass").empty())
      add(formatv("The guilty pass is `{0}`.", get("guilty_pass")));
    if (get("symptom") != get("message") || !isSource)
      add("What goes wrong:", get("message"));
    addDiff();
    if (isSource && !get("passes").empty()) {
      add("To see that pass alone, save what it is given as "
          "`reduced.before.mlir`:",
          read("reduced.before.mlir"), "mlir", /*isFolded=*/true);
      add("Then run:",
          getOptCommand("iree-opt", "reduced.before.mlir", get("passes")),
          "sh");
    } else if (!get("guilty_pass").empty())
      add(formatv("To see the IR around that pass, compile with "
                  "`--mlir-print-ir-before={0} --mlir-print-ir-after={0}`.",
                  get("guilty_pass")));
    if (std::string output = read("reduced.after.mlir"); !output.empty())
      add("The wrong output, `reduced.after.mlir`:", output, "mlir", true);
    if (std::string errors = read("stderr.txt"); !errors.empty())
      add("Its standard error:", errors, "", true);
    return issue;
  }

private:
  std::string get(StringRef key) const {
    return record.getString(key).value_or("").str();
  }
  std::string read(StringRef name) const {
    return llvm::expectedToOptional(readFile(folder + "/" + name)).value_or("");
  }
  std::string getTool() const {
    return get("tool").empty() ? "weir-opt"
                               : llvm::sys::path::filename(get("tool")).str();
  }
  void add(std::string text, StringRef code = "", StringRef language = "",
           bool isFolded = false) {
    issue.parts.push_back(
        {std::move(text), code.rtrim().str(), language.str(), isFolded});
  }

  static std::string getOptCommand(const std::string &tool,
                                   const std::string &file, StringRef passes) {
    return quoteCommand(
        {tool, file,
         ("--pass-pipeline=builtin.module(" + stripAnchor(passes) + ")")
             .str()});
  }

  void addPasses() {
    std::string passes =
        get("passes").empty() ? get("pipeline") : get("passes");
    // A finding of version 1 may not say.
    if (passes.empty() &&
        llvm::is_contained({"prove", "schedule"}, get("target")))
      passes = onFunctions(kScheduleExecution + "," + kScheduleConcurrency);
    if (!passes.empty())
      add("Run:",
          getOptCommand(getTool(), "reduced.mlir", passes) +
              " --verify-each=false --allow-unregistered-dialect",
          "sh");
  }

  void addCompile(StringRef program) {
    SourceCase source = SourceCase::parse(program);
    Words compile = {"iree-compile", "reduced.mlir"};
    llvm::append_range(compile, source.flags);
    llvm::append_values(compile, "-o", kModuleName.str());
    Words commands = {quoteCommand(compile)};
    std::string symptom = get("symptom");
    bool isRun =
        !symptom.empty() && !StringRef(symptom).starts_with("the compile");
    std::shared_ptr<MLIRContext> context = shareSourceContext();
    OwningOpRef<ModuleOp> module = parseQuietly(*context, program);
    if (FunctionOpInterface entry =
            isRun && module ? findEntry(*module) : nullptr) {
      if (source.inputs.size() > 1) {
        add(formatv(
                "It takes {0} calls. Save this module, which makes them, as "
                "`caller.mlir`:",
                source.inputs.size()),
            makeCaller(entry, source.inputs.size(), source.hasFences()),
            "mlir");
        commands.push_back(
            quoteCommand({"iree-compile", "caller.mlir", kCallerFlag.str(),
                          "-o", kCallerName.str()}));
      }
      Words run = {kRunnerName.str()};
      llvm::append_range(run, getRunnerFlags(source, entry));
      commands.push_back(quoteCommand(run));
    }
    add("Run:", llvm::join(commands, "\n"), "sh");
    if (!get("expected").empty())
      add("Then " + symptom + ":", formatv("expected: {0}\nactual:   {1}",
                                           get("expected"), get("actual"))
                                       .str());
    else if (!symptom.empty())
      add("It should succeed, but:", symptom);
    else if (get("target") == "compile")
      add("The runs that were tried gave right numbers, but a pass has made the "
          "program wrong.");
  }

  void addDiff() {
    constexpr size_t kMostLines = 40;
    std::string diff = read("reduced.diff");
    if (diff.empty() && read("reduced.before.mlir").empty() &&
        !read("reduced.after.mlir").empty())
      diff = diffPrograms(read("reduced.mlir"), read("reduced.after.mlir"));
    if (!diff.empty())
      add("What the pass changed:", diff, "diff",
          StringRef(diff).count('\n') > kMostLines);
    else if (!get("guilty_pass").empty() && !get("passes").empty())
      add("The pass leaves the text as it is. But from this pass on, a tied "
          "result is a write in place, so a copy is missing.");
  }

  const std::string &folder;
  const llvm::json::Object &record;
  Issue issue;
};
} // namespace

llvm::Expected<Issue> Issue::read(const std::string &finding) {
  llvm::Expected<llvm::json::Object> record =
      readRecord(finding + "/finding.json");
  if (!record)
    return record.takeError();
  return IssueWriter(finding, *record).write();
}

std::string Issue::toMarkdown() const {
  std::string text = "# " + title + "\n";
  for (const Part &part : parts) {
    std::string fence = "```";
    while (StringRef(part.code).contains(fence))
      fence += '`';
    std::string block =
        part.code.empty()
            ? ""
            : formatv("\n{0}{1}\n{2}\n{0}\n", fence, part.language, part.code)
                  .str();
    text +=
        "\n" + part.text + "\n" +
        (part.isFolded ? "\n<details>\n" + block + "\n</details>\n" : block);
  }
  return text;
}

std::string Issue::toHTML() const {
  std::string text;
  for (const Part &part : parts) {
    std::string words;
    bool isCode = false;
    for (StringRef piece : llvm::split(part.text, '`'))
      words += std::exchange(isCode, !isCode)
                   ? "<code>" + escapeHTML(piece) + "</code>"
                   : escapeHTML(piece);
    std::string block = part.code.empty() ? ""
                        : part.language == "diff"
                            ? embedDiff(part.code)
                            : "<pre>" + escapeHTML(part.code) + "</pre>";
    text += part.isFolded ? "<details><summary>" + words + "</summary>" +
                                block + "</details>\n"
                          : "<p>" + words + "</p>" + block + "\n";
  }
  return text;
}

} // namespace weir::fuzz
