// Writing files so that a failure damages nothing.

#ifndef WEIR_SUPPORT_FILES_H
#define WEIR_SUPPORT_FILES_H

#include "Support/MLIR.h"

namespace weir {

/// Replaces the file only once all of it is written. "-" is standard output.
llvm::Error streamToFile(const Twine &path,
                         function_ref<llvm::Error(raw_ostream &)> write);
llvm::Error writeFile(const Twine &path, StringRef text);
llvm::Error copyFile(const Twine &from, const Twine &to);

llvm::Expected<std::string> readFile(const Twine &path);

} // namespace weir

#endif // WEIR_SUPPORT_FILES_H
