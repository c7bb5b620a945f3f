// Writing files so that a failure damages nothing.

#ifndef WEIR_SUPPORT_FILES_H
#define WEIR_SUPPORT_FILES_H

#include "Support/MLIR.h"

#include "llvm/Support/FileUtilities.h"

namespace weir {

/// Replaces the file only once all of it is written. "-" is standard output.
llvm::Error streamToFile(const Twine &path,
                         function_ref<llvm::Error(raw_ostream &)> write);
llvm::Error writeFile(const Twine &path, StringRef text);
llvm::Error copyFile(const Twine &from, const Twine &to);

llvm::Expected<std::string> readFile(const Twine &path);

llvm::Error createFolder(const Twine &folder);

/// It is removed with this object, or on a signal.
class TemporaryFile {
public:
  llvm::Error create(StringRef suffix = "mlirbc");
  std::string getPath() const { return path.str().str(); }

private:
  SmallString<0> path;
  llvm::FileRemover remover;
};

} // namespace weir

#endif // WEIR_SUPPORT_FILES_H
