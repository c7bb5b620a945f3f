#include "Report/Report.h"
#include "Support/Location.h"

namespace weir {

std::string quoteCommand(ArrayRef<std::string> words) {
  auto quote = [](StringRef word) -> std::string {
    auto isPlain = [](char c) {
      return llvm::isAlnum(c) || StringRef("-_./=@:,+").contains(c);
    };
    if (!word.empty() && llvm::all_of(word, isPlain))
      return word.str();
    return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  };
  return llvm::join(llvm::map_to_vector(words, quote), " ");
}

std::string getReplayCommand(const FunctionReport &function, const Fault &fault,
                             const ReplayFiles &files) {
  if (fault.replayFlags.empty() || files.after.empty())
    return "";
  std::vector<std::string> words = {"weir-run",   files.after, "--against",
                                    files.before, "--entry",   function.name};
  llvm::append_range(words, fault.replayFlags);
  return quoteCommand(words);
}

void printReport(raw_ostream &stream, const FunctionReport &function,
                 const ReplayFiles &files) {
  stream << '@' << function.name << ": " << toString(function.verdict);
  if (!function.checked.empty())
    stream << " (checked " << llvm::join(function.checked, ", ") << ')';
  stream << '\n';
  if (!function.reason.empty() && function.verdict != Verdict::Refuted)
    stream << "  " << function.reason << '\n';
  for (const Fault &fault : function.faults) {
    stream << "  " << fault.kind << ": " << fault.message << '\n';
    for (const FaultStep &step : fault.steps)
      stream << "    " << formatLocation(step.location) << ": " << step.text
             << '\n';
    if (std::string command = getReplayCommand(function, fault, files);
        !command.empty())
      stream << "    replay: " << command << '\n';
    else if (!fault.replayFlags.empty())
      stream << "    inputs: " << quoteCommand(fault.replayFlags) << '\n';
  }
  for (const std::string &note : function.notes)
    stream << "  note: " << note << '\n';
  for (const std::string &approximation : function.approximations)
    stream << "  approximated: " << approximation << '\n';
}

llvm::json::Value toJSONText(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::json::Array toJSONList(ArrayRef<std::string> texts) {
  return llvm::json::Array(llvm::map_range(texts, toJSONText));
}

llvm::json::Object toJSON(const FunctionReport &function,
                          const ReplayFiles &files) {
  llvm::json::Array faults;
  for (const Fault &fault : function.faults) {
    llvm::json::Array locations, ops;
    for (const FaultStep &step : fault.steps) {
      locations.push_back(toJSONText(formatLocation(step.location)));
      ops.push_back(toJSONText(step.text));
    }
    llvm::json::Object object{{"kind", fault.kind},
                              {"message", toJSONText(fault.message)},
                              {"locations", std::move(locations)},
                              {"ops", std::move(ops)},
                              {"inputs", toJSONList(fault.replayFlags)}};
    if (std::string command = getReplayCommand(function, fault, files);
        !command.empty())
      object["command"] = toJSONText(command);
    faults.push_back(std::move(object));
  }
  llvm::json::Object object{
      {"name", toJSONText(function.name)},
      {"verdict", toString(function.verdict)},
      {"checked", toJSONList(function.checked)},
      {"faults", std::move(faults)},
      {"notes", toJSONList(function.notes)},
      {"approximations", toJSONList(function.approximations)}};
  if (!function.reason.empty() && function.verdict != Verdict::Refuted)
    object["reason"] = toJSONText(function.reason);
  return object;
}

} // namespace weir
