#include "Reference/SourceCase.h"
#include "Support/Input.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <random>

namespace weir::fuzz {

Words splitWords(StringRef line) {
  SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return {words.begin(), words.end()};
}

/// Calls `visit` for each of the first comments, and gives what follows them.
static StringRef
forEachField(StringRef text,
             function_ref<void(StringRef key, StringRef value)> visit) {
  text.consume_front("\xEF\xBB\xBF");
  for (; text.starts_with("//"); text = text.split('\n').second) {
    auto [key, value] = text.split('\n').first.drop_front(2).split(':');
    visit(key.trim(), value.trim());
  }
  return text;
}

StringRef readField(StringRef text, StringRef key) {
  std::optional<StringRef> found;
  forEachField(text, [&](StringRef name, StringRef value) {
    if (name == key && !found)
      found = value;
  });
  return found.value_or("");
}

static std::string nameCall(StringRef key, size_t index) {
  return index ? formatv("{0} {1}", key, index + 1) : key.str();
}

SourceCase SourceCase::parse(StringRef text) {
  SourceCase parsed;
  parsed.program = forEachField(text, [&](StringRef key, StringRef value) {
    if (key == "flags")
      parsed.flags = splitWords(value);
    else if (key == nameCall("inputs", parsed.inputs.size()))
      parsed.inputs.push_back(value.str());
    else if (key == nameCall("results", parsed.results.size()))
      parsed.results.push_back(value.str());
  });
  return parsed;
}

std::string SourceCase::toText() const {
  std::string text;
  auto add = [&](StringRef key, StringRef value) {
    text += formatv("// {0}:{1}{2}\n", key, value.empty() ? "" : " ", value);
  };
  add("flags", llvm::join(flags, " "));
  if (Words runFlags = getRunFlags(); !runFlags.empty())
    add("run-flags", llvm::join(runFlags, " "));
  for (auto [index, line] : llvm::enumerate(inputs)) {
    add(nameCall("inputs", index), line);
    if (index < results.size())
      add(nameCall("results", index), results[index]);
  }
  return text + program;
}

Words SourceCase::getRunFlags() const {
  Words devices, words;
  for (StringRef flag : flags)
    if (flag.consume_front("--iree-parameter-export="))
      words.push_back("--parameters=" + flag.str());
    else if (flag.starts_with("--iree-hal-target-device="))
      devices.emplace_back("--device=local-task");
  if (devices.size() > 1)
    llvm::append_range(words, devices);
  return words;
}

bool SourceCase::hasFences() const {
  return llvm::is_contained(flags, "--iree-execution-model=async-external");
}

std::optional<std::vector<Tensors>>
SourceCase::getInputs(FunctionOpInterface entry) const {
  std::vector<Tensors> calls;
  for (StringRef line : inputs) {
    Words words = splitWords(line);
    if (!entry || words.size() != entry.getNumArguments())
      return std::nullopt;
    calls.emplace_back();
    for (auto [word, type] : llvm::zip_equal(words, entry.getArgumentTypes())) {
      std::optional<Tensor> input = parseTensor(word, type);
      auto shaped = dyn_cast<ShapedType>(type);
      if (!input ||
          (shaped &&
           (!shaped.hasRank() ||
            failed(verifyCompatibleShape(input->shape, shaped.getShape())))))
        return std::nullopt;
      calls.back().push_back(*input);
    }
  }
  return calls;
}

Evaluation SourceCase::setCalls(ModuleOp module, ArrayRef<Tensors> calls) {
  Evaluation evaluation = evaluate(module, calls);
  if (evaluation.outcome != Evaluation::Done)
    return evaluation;
  inputs.clear();
  results.clear();
  for (auto [given, returned] : llvm::zip_equal(calls, evaluation.results)) {
    inputs.push_back(toString(given));
    results.push_back(toString(returned));
  }
  return evaluation;
}

std::optional<Tensor> inventInput(Type type, uint64_t seed) {
  constexpr int64_t kMaxElements = 4096;
  std::mt19937_64 random(seed);
  auto ranked = dyn_cast<RankedTensorType>(type);
  Type element = ranked ? ranked.getElementType() : type;
  std::string text;
  int64_t count = 1;
  for (int64_t extent : ranked ? ranked.getShape() : ArrayRef<int64_t>()) {
    if (ShapedType::isDynamic(extent))
      extent = static_cast<int64_t>(1 + random() % 4);
    if (extent > kMaxElements || (count *= extent) > kMaxElements)
      return std::nullopt;
    text += std::to_string(extent) + "x";
  }
  text += "=";
  // An index is a number of trips, or a position.
  uint64_t first = element.isIndex()      ? random() % kIndexLimit
                   : element.isInteger(1) ? random() % 2
                                          : 1 + random() % 50;
  for (int64_t index = 0; index < count; ++index)
    text += std::to_string(first + index) + ",";
  return parseTensor(text, type);
}

std::optional<std::vector<Tensors>> inventCalls(FunctionOpInterface entry,
                                                size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Tensors> calls(count);
  for (Tensors &call : calls)
    for (Type type : entry.getArgumentTypes()) {
      std::optional<Tensor> input = inventInput(type, random());
      if (!input)
        return std::nullopt;
      if (type.isIndex() && seed < kIndexLimit)
        input->elements = {seed};
      call.push_back(*input);
    }
  return calls;
}

std::shared_ptr<MLIRContext> shareSourceContext() {
  constexpr unsigned kUsesPerContext = 1000;
  static std::shared_ptr<MLIRContext> context;
  if (static unsigned uses = 0; uses++ % kUsesPerContext == 0) {
    context = createContext();
    context->loadDialect<tensor::TensorDialect, linalg::LinalgDialect>();
  }
  return context;
}

std::string printSource(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, OpPrintingFlags().useLocalScope());
  StringRef body = StringRef(text).rtrim();
  // Only a whole file has the blobs of its resources.
  if (body.contains("dense_resource<")) {
    text.clear();
    module.print(stream);
    return text;
  }
  if (!body.consume_front("module {\n") || !body.consume_back("\n}"))
    return text + "\n";
  std::string bare;
  for (StringRef line : llvm::split(body, '\n')) {
    line.consume_front("  ");
    bare += line.str() + "\n";
  }
  return bare;
}

} // namespace weir::fuzz
