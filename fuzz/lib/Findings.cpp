#include "Findings.h"
#include "Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

llvm::Error writeFile(const Twine &path, StringRef text) {
  return llvm::writeToOutput(path.str(), [&](raw_ostream &file) {
    file << text;
    return llvm::Error::success();
  });
}

llvm::Expected<std::string> readFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<llvm::json::Object> readVersioned(const Twine &path) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(*text);
  if (!value)
    return llvm::createFileError(path, value.takeError());
  llvm::json::Object *object = value->getAsObject();
  std::optional<int64_t> version =
      object ? object->getInteger("version") : std::nullopt;
  if (!version || *version > kFormatVersion)
    return llvm::createFileError(
        path, llvm::createStringError(version ? "a newer Weir wrote it"
                                              : "it has no version"));
  return std::move(*object);
}

llvm::Error fileFinding(StringRef findingsDirectory, const Target &target,
                        StringRef input, const Failure &failure,
                        function_ref<std::string()> reduce) {
  std::string folder = formatv(
      "{0}/{1}-{2}-{3:x-8}", findingsDirectory, target.name, failure.kind,
      static_cast<uint32_t>(llvm::xxh3_64bits(failure.cause)));
  if (fs::exists(folder))
    return llvm::Error::success();
  SmallString<128> draft;
  fs::createUniquePath(findingsDirectory + "/.draft-%%%%%%%%", draft,
                       /*MakeAbsolute=*/false);
  if (std::error_code error = fs::create_directories(draft))
    return llvm::createFileError(draft, error);
  llvm::json::Value record = llvm::json::Object{
      {"version", kFormatVersion},
      {"target", target.name},
      {"kind", failure.kind},
      {"message", toJSONText(failure.message)},
      {"command", toJSONText(quoteCommand({"weir-fuzz", "replay", folder}))}};
  for (const auto &[name, text] :
       {std::pair<StringRef, std::string>{"input.mlir", input},
        {"finding.json", formatv("{0:2}\n", record)},
        {"reduced.mlir", reduce()}})
    if (llvm::Error error = writeFile(draft + "/" + name, text))
      return error;
  std::error_code error = fs::rename(draft, folder);
  // Another job may have filed the same cause meanwhile.
  if (error && fs::exists(folder))
    error = fs::remove_directories(draft);
  return error ? llvm::createFileError(folder, error) : llvm::Error::success();
}

std::vector<std::string> listFindings(StringRef findingsDirectory) {
  std::vector<std::string> folders;
  std::error_code error;
  for (fs::directory_iterator entry(findingsDirectory, error), end;
       !error && entry != end; entry.increment(error))
    if (!llvm::sys::path::filename(entry->path()).starts_with("."))
      folders.push_back(entry->path());
  llvm::sort(folders);
  return folders;
}

} // namespace weir::fuzz
