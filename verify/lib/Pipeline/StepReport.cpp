#include "Pipeline/StepReport.h"
#include "Report/Report.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

#include <set>

namespace weir {

/// An initializer may assign hundreds of globals.
static std::string shorten(StringRef function) {
  return function.contains(", ")
             ? (function.split(", ").first + " and others").str()
         : function.ends_with(" of ") ? "an initializer"
                                      : function.str();
}

std::string StepReport::add(const PassStep &step, StepResult &result) {
  // A pass may do anything with a program that an earlier one has broken.
  if (result.hasFaultyInput && findFirstRefuted()) {
    constexpr StringLiteral kReason =
        "an earlier pass has broken what it was given";
    if (result.verdict == Verdict::Refuted)
      result = makeUnknownStep(kReason);
    result.reason = kReason;
  }
  if (result.isUnchanged) {
    if (step.isPair)
      least = Verdict::Proved;
    return "";
  }
  const Entry &entry = entries.emplace_back(
      Entry{step.pass, shorten(step.function),
            ++runs[step.pass + " " + step.function],
            landmark == step.pass ? "" : landmark, result});
  if (StringRef(step.pass).starts_with("iree-stream-"))
    landmark = step.pass;
  return formatv("{0,-9} {1}{2}{3}\n", describeVerdict(result), entry.pass,
                 entry.function.empty() ? "" : " on " + entry.function,
                 result.reason.empty() ? "" : ": " + result.reason);
}

Verdict StepReport::getVerdict() const {
  std::optional<Verdict> worst = least;
  for (const Entry &entry : entries)
    worst = std::max(worst, entry.result.verdict);
  return worst.value_or(Verdict::Unknown);
}

const StepReport::Entry *StepReport::findFirstRefuted() const {
  auto found = llvm::find_if(
      entries, [](const Entry &entry) { return !entry.result.faults.empty(); });
  return found == entries.end() ? nullptr : &*found;
}

static StringRef explainKind(StringRef kind) {
  return llvm::StringSwitch<StringRef>(kind)
      .Case("value", "computes other numbers than before")
      .Case("race", "uses memory while other work may still be using it, so "
                    "its numbers depend on timing")
      .Case("lifetime", "uses memory that it may not use at that time")
      .Case("bounds", "goes outside a buffer")
      .Case("undefined", "depends on memory that nothing has written, or on a "
                         "false assumption")
      .Case("effect", "does other things than before that its caller can see")
      .Case("placement", "runs work on the wrong device")
      .Case("cycle", "waits for itself, and hangs")
      .Case("dominance", "uses a value that may not have been computed")
      .Default("is wrong");
}

/// Prints each line of the model that `ops` come from.
static void printSourceLines(raw_ostream &stream, ArrayRef<FaultyOp> ops) {
  constexpr size_t kLongestLine = 160;
  llvm::SourceMgr sources;
  llvm::StringMap<unsigned> files;
  std::set<std::pair<StringRef, int64_t>> printed;
  for (const FaultyOp &op : ops) {
    if (!op.line || !printed.emplace(op.file, op.line).second)
      continue;
    auto [file, isNew] = files.try_emplace(op.file, 0);
    if (std::string found; isNew && llvm::sys::fs::is_regular_file(op.file))
      file->second = sources.AddIncludeFile(op.file, SMLoc(), found);
    stream << formatv("    {0}:{1}:{2}", op.file, op.line, op.column);
    if (SMLoc start = file->second ? sources.FindLocForLineAndColumn(
                                         file->second, op.line, 1)
                                   : SMLoc();
        start.isValid()) {
      StringRef line(start.getPointer(),
                     strnlen(start.getPointer(), kLongestLine));
      stream << ": " << line.split('\n').first.trim();
    }
    stream << '\n';
  }
}

/// `--arg=_` is any value.
static std::string describeInputs(ArrayRef<std::string> flags) {
  SmallVector<std::string> parts;
  unsigned position = 0;
  for (StringRef flag : flags) {
    if (flag.consume_front("--arg=")) {
      if (flag != "_")
        parts.push_back(formatv("argument {0} = {1}", position, flag));
      ++position;
    } else if (flag.consume_front("--global=")) {
      parts.push_back("@" + flag.str());
    }
  }
  return formatv("{0} (weir-run {1})",
                 parts.empty() ? "those of the seed" : llvm::join(parts, ", "),
                 quoteCommand(flags));
}

std::string StepReport::explainFirstFault(StringRef name) const {
  const Entry *entry = findFirstRefuted();
  return entry ? formatv("first pass that went wrong: {0}\n{1}",
                         name.empty() ? entry->pass : name, explain(*entry))
               : std::string();
}

std::string StepReport::explain(const Entry &entry) {
  const StepFault &fault = entry.result.faults.front();
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << formatv("  which run: number {0} of those that changed {1}{2}\n",
                    entry.run,
                    entry.function.empty() ? "the module" : entry.function,
                    entry.landmark.empty() ? "" : ", after " + entry.landmark);
  stream << formatv("  after it, @{0} {1}\n  {2}: {3}\n", fault.function,
                    explainKind(fault.kind), fault.kind, fault.message);
  if (llvm::any_of(fault.ops, std::mem_fn(&FaultyOp::line)))
    stream << "  source lines:\n";
  printSourceLines(stream, fault.ops);
  if (!fault.inputs.empty())
    stream << "  inputs that show it: " << describeInputs(fault.inputs) << '\n';
  stream << "  the ops involved:\n";
  for (const FaultyOp &op : fault.ops)
    stream << formatv("    {0,-7} {1}\n", op.isAfter ? "after:" : "before:",
                      op.text.empty() ? op.name
                                      : llvm::join(llvm::split(op.text, '\n'),
                                                   "\n            "));
  return text;
}

std::string StepReport::summarise() const {
  std::map<StringRef, size_t> counts;
  for (const Entry &entry : entries)
    ++counts[describeVerdict(entry.result)];
  SmallVector<std::string> parts;
  for (StringRef word : {"proved", "refuted", "bounded", "unknown"})
    if (counts[word])
      parts.push_back(formatv("{0} {1}", counts[word], word));
  if (counts["unchecked"])
    parts.push_back(formatv("{0} out of scope", counts["unchecked"]));
  return formatv("{0}: of {1} steps, {2}", toString(getVerdict()),
                 entries.size(),
                 parts.empty() ? "none was checked" : llvm::join(parts, ", "));
}

void StepReport::addTo(llvm::json::Object &object) const {
  auto locate = [](const Entry &entry) {
    llvm::json::Object step{{"pass", toJSONText(entry.pass)},
                            {"run", entry.run}};
    if (!entry.function.empty())
      step["function"] = toJSONText(entry.function);
    return step;
  };
  llvm::json::Array steps;
  for (const Entry &entry : entries) {
    llvm::json::Object step = locate(entry);
    step["verdict"] = describeVerdict(entry.result);
    step["seconds"] = entry.result.seconds;
    if (!entry.result.reason.empty())
      step["reason"] = toJSONText(entry.result.reason);
    if (!entry.result.faults.empty())
      step["faults"] = entry.result.faults;
    steps.push_back(std::move(step));
  }
  object["steps"] = std::move(steps);
  object["first_fault"] = nullptr;
  if (const Entry *entry = findFirstRefuted()) {
    llvm::json::Value fault = toJSON(entry->result.faults.front());
    for (auto &[key, value] : locate(*entry))
      fault.getAsObject()->try_emplace(key, value);
    object["first_fault"] = std::move(fault);
  }
}

} // namespace weir
