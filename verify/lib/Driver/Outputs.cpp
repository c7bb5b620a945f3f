#include "Driver/Outputs.h"
#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace weir::driver {

namespace fs = llvm::sys::fs;

static std::string getStatisticsFormat(const Call &call) {
  return call.flags.get((kStatistics + "-format").str());
}

std::string getStatisticsOptions(const Call &call, StringRef file) {
  std::string format = getStatisticsFormat(call);
  // iree-opt has every format but JSON.
  return format.empty() ? ""
                        : formatv("{{output-format={0} output-file=\"{1}\"}",
                                  format == "json" ? "csv" : format, file)
                              .str();
}

static std::string convertToJSON(StringRef csv) {
  // In the order of the columns.
  static constexpr std::pair<StringLiteral, StringLiteral> kGroups[] = {
      {"global", "constant-count constant-size variable-count variable-size"},
      {"synchronization", "await-count"},
      {"execution",
       "submission-count transient-memory-size fill-count copy-count dispatch-count call-count"},
      {"executable", "executable-count"}};
  while (!csv.empty() && !llvm::isDigit(csv.front()))
    csv = csv.split('\n').second;
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attributeObject("stream-aggregate", [&] {
      for (const auto &[group, names] : kGroups)
        json.attributeObject(group, [&] {
          for (StringRef name : llvm::split(names, ' ')) {
            int64_t total = 0;
            csv.consumeInteger(10, total);
            csv.consume_front(",");
            json.attribute(name, total);
          }
        });
    });
  });
  return text + "\n";
}

llvm::Error writeStatistics(const Call &call, StringRef file) {
  std::string format = getStatisticsFormat(call), text;
  if (format.empty())
    return llvm::Error::success();
  if (llvm::Error error = readFile(file).moveInto(text))
    return error;
  if (format == "json")
    text = convertToJSON(text);
  std::string destination = call.flags.get((kStatistics + "-file").str());
  if (!destination.empty())
    return writeFile(destination, text);
  llvm::errs() << text;
  return llvm::Error::success();
}

static Words getPrintCommand(const Call &call, const std::string &module) {
  Words words = {call.ireeOpt, module};
  llvm::append_range(words, call.flags.only(kOfPrinting).without(kOfReports));
  return words;
}

llvm::Error dumpStreamPhase(const Call &call, const std::string &module) {
  std::string folder = call.flags.get(kPhaseDumps);
  if (folder.empty())
    return llvm::Error::success();
  // IREE names its dumps after the module or its source. A nearly empty phase
  // tells us that name.
  SmallString<128> probe;
  if (std::error_code error = fs::createUniqueDirectory("weir", probe))
    return llvm::createFileError(probe, error);
  llvm::scope_exit remover([&] { (void)fs::remove_directories(probe); });
  if (llvm::Error error = runInheriting(
          {call.ireeCompile, module, "--compile-from=abi",
           "--compile-to=preprocessing", (kPhaseDumps + "=" + probe).str(),
           "--mlir-print-skip-regions", "--o=/dev/null"}))
    return error;
  std::error_code error;
  fs::directory_iterator dump(probe, error);
  if (dump == fs::directory_iterator() ||
      (error = fs::create_directories(folder)))
    return llvm::createStringError("cannot dump the Stream phase to " + folder);
  StringRef name = llvm::sys::path::filename(dump->path());
  name.consume_back(".3.preprocessing.mlir");
  Words words = getPrintCommand(call, module);
  llvm::append_values(words, "-o",
                      formatv("{0}/{1}.7.stream.mlir", folder, name).str());
  return runInheriting(words);
}

llvm::Error finishCompile(const Call &call, const std::string &module) {
  Words words = {call.ireeCompile, module, "--compile-from=stream",
                 "--compile-to=" + call.to};
  llvm::append_range(words, call.flags);
  if (call.to == "stream") {
    words = getPrintCommand(call, module);
    if (call.flags.isOn("--emit-mlir-bytecode")) {
      words.emplace_back("--emit-bytecode");
      if (std::string version = call.flags.get("--emit-mlir-bytecode-version");
          !version.empty())
        words.push_back("--emit-bytecode-version=" + version);
    }
  }
  TemporaryFile made;
  if (llvm::Error error = made.create("out"))
    return error;
  llvm::append_values(words, "-o", made.getPath());
  if (llvm::Error error = runInheriting(words))
    return error;
  return copyFile(made.getPath(), call.output);
}

} // namespace weir::driver
