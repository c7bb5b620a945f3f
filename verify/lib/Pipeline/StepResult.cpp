#include "Pipeline/StepResult.h"
#include "Report/Report.h"

namespace weir {

namespace json = llvm::json;

StringRef describeVerdict(const StepResult &result) {
  return result.verdict ? toString(*result.verdict) : "unchecked";
}

json::Value toJSON(const FaultyOp &op) {
  return json::Object{
      {"file", toJSONText(op.file)}, {"line", op.line},
      {"column", op.column},         {"op", toJSONText(op.name)},
      {"text", toJSONText(op.text)}, {"after", op.isAfter}};
}

bool fromJSON(const json::Value &value, FaultyOp &op, json::Path path) {
  json::ObjectMapper from(value, path);
  return from && from.map("file", op.file) && from.map("line", op.line) &&
         from.map("column", op.column) && from.map("op", op.name) &&
         from.map("text", op.text) && from.map("after", op.isAfter);
}

json::Value toJSON(const StepFault &fault) {
  return json::Object{{"function", toJSONText(fault.function)},
                      {"kind", fault.kind},
                      {"message", toJSONText(fault.message)},
                      {"inputs", toJSONList(fault.inputs)},
                      {"ops", fault.ops}};
}

bool fromJSON(const json::Value &value, StepFault &fault, json::Path path) {
  json::ObjectMapper from(value, path);
  return from && from.map("function", fault.function) &&
         from.map("kind", fault.kind) && from.map("message", fault.message) &&
         from.map("inputs", fault.inputs) && from.map("ops", fault.ops);
}

json::Value toJSON(const StepResult &result) {
  return json::Object{
      {"verdict", static_cast<int>(result.verdict.value_or(Verdict::Unknown))},
      {"unchanged", result.isUnchanged},
      {"faulty_input", result.hasFaultyInput},
      {"reason", toJSONText(result.reason)},
      {"faults", result.faults},
      {"diff", toJSONText(result.diff)},
      {"graph", toJSONText(result.graph)},
      {"text", toJSONText(result.text)},
      {"kept_in", toJSONText(result.keptIn)},
      {"keep_error", toJSONText(result.keepError)},
      {"seconds", result.seconds},
      {"functions", json::Array(result.functions)}};
}

bool fromJSON(const json::Value &value, StepResult &result, json::Path path) {
  json::ObjectMapper from(value, path);
  int verdict = 0;
  if (!from || !from.map("verdict", verdict) ||
      !from.map("unchanged", result.isUnchanged) ||
      !from.map("faulty_input", result.hasFaultyInput) ||
      !from.map("reason", result.reason) ||
      !from.map("faults", result.faults) || !from.map("text", result.text) ||
      !from.map("diff", result.diff) || !from.map("graph", result.graph) ||
      !from.map("seconds", result.seconds) ||
      !from.map("kept_in", result.keptIn) ||
      !from.map("keep_error", result.keepError))
    return false;
  result.verdict = static_cast<Verdict>(verdict);
  result.functions = *value.getAsObject()->getArray("functions");
  return true;
}

} // namespace weir
