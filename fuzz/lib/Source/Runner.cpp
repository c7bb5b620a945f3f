#include "Source/Runner.h"
#include "Compiler/Tool.h"
#include "Support/Files.h"

#include "llvm/Support/Regex.h"

namespace weir::fuzz {

/// Each of `types`, `count` times over, as the ABI has it.
static Words listTypes(TypeRange types, size_t count = 1) {
  Words names;
  for (size_t call = 0; call < count; ++call)
    for (Type type : types)
      names.push_back(isa<TensorType>(type) ? "!hal.buffer_view"
                                            : formatv("{0}", type).str());
  return names;
}

std::string makeCaller(FunctionOpInterface entry, size_t count,
                       bool hasFences) {
  auto list = [](const Words &words) { return llvm::join(words, ", "); };
  Words takes = listTypes(entry.getArgumentTypes()), parameters, returned;
  if (hasFences)
    llvm::append_values(takes, "!hal.fence", "!hal.fence");
  std::string gives = list(listTypes(entry.getResultTypes())),
              all = list(listTypes(entry.getResultTypes(), count)),
              type = formatv("({0}) -> ({1})", list(takes), gives),
              callee =
                  formatv("@{0}.{1}",
                          entry->getParentOfType<ModuleOp>().getName().value_or(
                              "module"),
                          entry.getName()),
              body;
  if (hasFences)
    body = "    %c0 = arith.constant 0 : index\n"
           "    %forever = arith.constant -1 : i32\n"
           "    %device = hal.devices.get %c0 : !hal.device\n"
           "    %done0 = util.null : !hal.fence\n";
  for (size_t call = 1; call <= count; ++call) {
    Words operands, results;
    for (size_t index : llvm::seq(entry.getNumArguments())) {
      operands.push_back(formatv("%in{0}_{1}", call, index));
      parameters.push_back(operands.back() + ": " + takes[index]);
    }
    for (size_t index : llvm::seq(entry.getNumResults()))
      results.push_back(formatv("%out{0}_{1}", call, index));
    llvm::append_range(returned, results);
    if (hasFences) {
      body += formatv("    %done{0} = hal.fence.create device(%device : "
                      "!hal.device) flags(\"None\") : !hal.fence\n",
                      call);
      llvm::append_values(operands, formatv("%done{0}", call - 1).str(),
                          formatv("%done{0}", call).str());
    }
    body += formatv("    {0}{1}util.call {2}({3}) : {4}\n", list(results),
                    results.empty() ? "" : " = ", callee, list(operands), type);
  }
  if (hasFences)
    body += formatv("    %status = hal.fence.await until([%done{0}]) "
                    "timeout_millis(%forever) flags(\"None\") : i32\n"
                    "    util.status.check_ok %status\n",
                    count);
  return formatv("module @caller {{\n  util.func private {0}{1}\n"
                 "  util.func public @calls({2}) -> ({3}) {{\n{4}"
                 "    util.return {5}{6}{3}\n  }\n}\n",
                 callee, type, list(parameters), all, body, list(returned),
                 returned.empty() ? "" : " : ");
}

Words getRunnerFlags(const SourceCase &source, FunctionOpInterface entry) {
  Words words = source.getRunFlags();
  words.push_back(("--module=" + kModuleName).str());
  bool needsCaller = source.inputs.size() > 1;
  if (needsCaller)
    words.push_back(("--module=" + kCallerName).str());
  words.push_back(
      ("--function=" + (needsCaller ? "calls" : entry.getName())).str());
  for (StringRef line : source.inputs)
    for (const std::string &input : splitWords(line))
      words.push_back("--input=" + input);
  return words;
}

void limitProofs(const Compiler &compiler, Words &command) {
  // Several steps may be undecided, and each takes all the time that it gets.
  constexpr double kShare = 0.02;
  if (compiler.isDriver())
    command.push_back(formatv("--weir-timeout={0}", kShare * compiler.seconds));
}

llvm::Expected<std::string> findPlainCompiler(const Compiler &compiler) {
  if (!compiler.isDriver())
    return compiler.tool;
  // In the order in which the driver looks.
  if (std::string found = findProgram("iree-compile"); !found.empty())
    return found;
  return findCompanion(compiler.tool, "iree-compile");
}

static llvm::Error addCaller(const Compiler &compiler, const Scratch &folder,
                             const std::string &caller) {
  constexpr size_t kMaxKept = 500;
  static llvm::StringMap<std::string> compiled;
  if (compiled.size() == kMaxKept)
    compiled.clear();
  std::string &module = compiled[caller];
  if (module.empty()) {
    llvm::Expected<std::string> plain = findPlainCompiler(compiler);
    if (!plain)
      return plain.takeError();
    llvm::Expected<Ending> ending =
        launch({*plain, "-", kCallerFlag.str(), "--mlir-disable-threading"},
               caller, compiler.seconds, &folder);
    if (!ending)
      return ending.takeError();
    if (ending->kind != Ending::Exited || ending->code)
      return llvm::createStringError(
          compiler.getName() +
          " cannot compile the module that makes several calls: " +
          quoteError(*ending));
    module = ending->output;
  }
  return writeFile(folder / kCallerName, module);
}

/// The text of each result. That of a tensor is on the line after its heading.
static SmallVector<StringRef> findResults(StringRef output) {
  SmallVector<StringRef> results;
  while (!(output = output.split("\nresult[").second).empty()) {
    auto [heading, rest] = output.split("]: ").second.split('\n');
    results.push_back(heading.contains('=') ? heading : rest.split('\n').first);
  }
  return results;
}

/// The runtime gives the code of an error, and then its details.
static Failure classifyRunError(StringRef errors) {
  static const llvm::Regex coded("[A-Z_]{4,};.*", llvm::Regex::Newline);
  SmallVector<StringRef> found;
  StringRef status =
      coded.match(errors, &found) ? found[0] : errors.trim().split('\n').first;
  Failure failure = classifyError("the run fails", status.split(';').first);
  failure.message = ("the run fails: " + status).str();
  return failure;
}

llvm::Expected<Result> runAndCompare(const Compiler &compiler,
                                     const Scratch &folder,
                                     const SourceCase &source,
                                     FunctionOpInterface entry,
                                     ArrayRef<Tensors> expected) {
  // A run takes far less time than a compile.
  constexpr double kTimeShare = 0.2;
  llvm::Expected<std::string> runner =
      findCompanion(compiler.tool, kRunnerName);
  if (!runner)
    return runner.takeError();
  if (expected.size() > 1)
    if (llvm::Error error =
            addCaller(compiler, folder,
                      makeCaller(entry, expected.size(), source.hasFences())))
      return error;
  Words words = {*runner, "--output_max_element_count=1048576"};
  llvm::append_range(words, getRunnerFlags(source, entry));
  llvm::Expected<Ending> ending =
      launch(words, "", kTimeShare * compiler.seconds, &folder);
  if (!ending)
    return ending.takeError();
  if (Result failure = classifyEnding(*ending); failure || ending->code) {
    if (failure) {
      failure->cause.insert(0, "the run: ");
      failure->message.insert(0, "the run: ");
    } else {
      failure = classifyRunError(ending->errors);
    }
    failure->evidence.symptom = failure->message;
    failure->errors = getTail(ending->errors);
    return failure;
  }

  SmallVector<StringRef> all = findResults(ending->output);
  ArrayRef<StringRef> printed = all;
  for (auto [call, wanted] : llvm::enumerate(expected)) {
    Words actual;
    std::optional<size_t> wrong;
    for (auto [index, type] : llvm::enumerate(entry.getResultTypes())) {
      StringRef text = printed.empty() ? "nothing" : printed.consume_front();
      std::optional<Tensor> tensor = parseTensor(text, type);
      actual.push_back(tensor ? toString(*tensor) : text.str());
      if (!wrong && (!tensor || !looksSame(*tensor, wanted[index])))
        wrong = index;
    }
    if (!wrong)
      continue;
    std::string symptom = formatv("result {0} is wrong", *wrong);
    if (expected.size() > 1)
      symptom += formatv(" in call {0} of {1}", call + 1, expected.size());
    return Failure{.kind = "value",
                   .message = symptom,
                   .evidence = {.symptom = symptom,
                                .expected = toString(wanted),
                                .actual = llvm::join(actual, " ")}};
  }
  return std::nullopt;
}

} // namespace weir::fuzz
