#include "Compiler/Tool.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace weir::fuzz {

static constexpr StringLiteral kCoverageFile = "coverage.profraw";

llvm::Expected<Ending> launch(std::vector<std::string> words, StringRef input,
                              double seconds, const Scratch *folder) {
  words.front() = findBareProgram(words.front());
  return runChild(
      [&] {
        // A symbolised trace of each crash would take seconds.
        setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/1);
        if (llvm::any_of(words, [](StringRef word) {
              return word.starts_with("--mlir-print-ir-");
            }))
          for (const auto &[name, value] : preloadLineBuffer())
            setenv(name.c_str(), value.c_str(), /*replace=*/1);
        if (folder) {
          folder->enter();
          setenv("LLVM_PROFILE_FILE", kCoverageFile.data(), /*replace=*/1);
        }
        return execute(words);
      },
      input, seconds, folder ? folder->countBytes() : 0);
}

std::vector<uint64_t> readCoverage(const Scratch &folder) {
  std::vector<uint64_t> reached;
  if (std::optional<std::unique_ptr<llvm::InstrProfReader>> reader =
          llvm::expectedToOptional(llvm::InstrProfReader::create(
              folder / kCoverageFile, *llvm::vfs::getRealFileSystem())))
    for (const llvm::NamedInstrProfRecord &function : **reader)
      for (auto [index, count] : llvm::enumerate(function.Counts))
        if (count)
          reached.push_back(llvm::MD5Hash(function.Name) + 64 * index +
                            llvm::Log2_64(count) / 2);
  return reached;
}

std::string getVersion(const std::string &tool) {
  constexpr double kSeconds = 1;
  std::string output =
      llvm::expectedToOptional(launch({tool, "--version"}, "", kSeconds))
          .value_or(Ending())
          .output;
  for (StringRef line : llvm::split(output, '\n'))
    if (line.contains("version") || line.starts_with("Weir "))
      return line.trim().str();
  return "";
}

std::string quoteError(const Ending &ending) {
  StringRef errors = StringRef(ending.errors).trim();
  for (StringRef line : llvm::split(errors, '\n'))
    if (line.contains("error: "))
      return line.str();
  return errors.empty()
             ? formatv("it exits {0} with no message", ending.code).str()
             : errors.split('\n').first.str();
}

} // namespace weir::fuzz
