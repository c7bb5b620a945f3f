#include "Campaign/Records.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace weir::fuzz {

llvm::Error writeRecord(const Twine &path, llvm::json::Object record) {
  record["version"] = kFormatVersion;
  return writeFile(
      path, formatv("{0:2}\n", llvm::json::Value(std::move(record))).str());
}

llvm::Expected<llvm::json::Object> readRecord(const Twine &path) {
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

std::vector<std::string> listFolder(const Twine &folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    if (StringRef name = llvm::sys::path::filename(entry->path());
        !name.starts_with(".") && !name.contains(".temp-stream-"))
      paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

} // namespace weir::fuzz
