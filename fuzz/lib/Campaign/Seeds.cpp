#include "Campaign/Seeds.h"
#include "Compiler/Compiler.h"
#include "Compiler/ProgramText.h"
#include "Support/Files.h"
#include "Support/Input.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

Seeds::Seeds(ArrayRef<std::string> folders) {
  for (const std::string &folder : folders) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end;
         !error && entry != end; entry.increment(error))
      if (fs::is_regular_file(entry->path()))
        paths.push_back(entry->path());
  }
  llvm::sort(paths);
}

size_t Seeds::check() const {
  size_t longest = 0;
  std::unique_ptr<MLIRContext> context = createContext();
  for (const std::string &path : paths) {
    Buffer seed = readInput(path);
    if (llvm::Error error =
            seed ? parseProgram(*context, seed->getBuffer(), path).takeError()
                 : llvm::createStringError("it cannot be read"))
      llvm::WithColor::warning(llvm::errs(), "weir-fuzz")
          << path << " is of no use as a seed: " << toString(std::move(error))
          << '\n';
    else
      longest = std::max({longest, seed->getBufferSize(),
                          toPlainText(seed->getBuffer()).size()});
  }
  return longest;
}

std::optional<std::string> Seeds::pick(MLIRContext &context, uint64_t choice) {
  while (!paths.empty()) {
    auto path = paths.begin() + static_cast<ptrdiff_t>(choice % paths.size());
    if (std::optional<std::string> text =
            llvm::expectedToOptional(readFile(*path));
        text && parseQuietly(context, *text))
      return toPlainText(*text);
    paths.erase(path);
  }
  return std::nullopt;
}

} // namespace weir::fuzz
