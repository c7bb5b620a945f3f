#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

namespace weir {

llvm::Error streamToFile(const Twine &path,
                         function_ref<llvm::Error(raw_ostream &)> write) {
  std::string name = path.str();
  // A link is written through, not replaced.
  if (SmallString<128> target; llvm::sys::fs::is_symlink_file(name) &&
                               !llvm::sys::fs::real_path(name, target))
    name = target.str();
  // LLVM would put a cut-off file in place when the disk is full.
  auto writeAll = [&](raw_ostream &stream) -> llvm::Error {
    auto &file = static_cast<llvm::raw_fd_ostream &>(stream);
    llvm::Error failure = write(file);
    file.flush();
    std::error_code error = file.error();
    file.clear_error();
    return failure || !error ? std::move(failure)
                             : llvm::createFileError(name, error);
  };
  // A device or a pipe is written to, not replaced.
  if (bool isSpecial = false;
      llvm::sys::fs::is_other(name, isSpecial) || !isSpecial)
    return llvm::writeToOutput(name, writeAll);
  std::error_code error;
  llvm::raw_fd_ostream device(name, error);
  return error ? llvm::createFileError(name, error) : writeAll(device);
}

llvm::Error writeFile(const Twine &path, StringRef text) {
  return streamToFile(path, [&](raw_ostream &file) {
    file << text;
    return llvm::Error::success();
  });
}

llvm::Error copyFile(const Twine &from, const Twine &to) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(
      from, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return buffer ? writeFile(to, (*buffer)->getBuffer())
                : llvm::createFileError(from, buffer.getError());
}

llvm::Expected<std::string> readFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error createFolder(const Twine &folder) {
  std::error_code error = llvm::sys::fs::create_directories(folder);
  return error ? llvm::createFileError(folder, error) : llvm::Error::success();
}

llvm::Error TemporaryFile::create(StringRef suffix) {
  if (std::error_code error =
          llvm::sys::fs::createTemporaryFile("weir", suffix, path))
    return llvm::createStringError("cannot make a temporary file: " +
                                   error.message());
  remover.setFile(path);
  llvm::sys::RemoveFileOnSignal(path);
  return llvm::Error::success();
}

} // namespace weir
