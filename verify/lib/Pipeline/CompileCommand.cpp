#include "Pipeline/CompileCommand.h"

#include "Support/Flag.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

namespace weir {

namespace cl = llvm::cl;

static bool isFlag(StringRef word) {
  return word.starts_with("-") && word != "-";
}

llvm::Expected<CompileCommand>
CompileCommand::parse(ArrayRef<std::string> words) {
  CompileCommand command;
  // The words that are no flags, and whether each may be the value of one.
  SmallVector<std::pair<size_t, bool>> plain;
  for (size_t at = 0; at < words.size(); ++at) {
    StringRef word = words[at];
    if (word == "--") {
      if (words.size() != at + 2)
        return llvm::createStringError("give one model after --, and no more");
      command.model = (isFlag(words.back()) ? "./" : "") + words.back();
      return command;
    }
    auto [name, value] = word.ltrim('-').split('=');
    std::optional<std::string> *own = !isFlag(word)            ? nullptr
                                      : name == "o"            ? &command.output
                                      : name == "compile-from" ? &command.from
                                      : name == "compile-to"   ? &command.to
                                                               : nullptr;
    if (own && !word.contains('=') && at + 1 == words.size())
      return llvm::createStringError(word + " needs a value");
    if (own) {
      *own = word.contains('=') ? value.str() : words[++at];
      continue;
    }
    if (!isFlag(word))
      plain.emplace_back(command.flags.size(),
                         !command.flags.empty() &&
                             isFlag(command.flags.back()) &&
                             !StringRef(command.flags.back()).contains('='));
    command.flags.push_back(word.str());
  }
  const auto *model =
      llvm::find_if(plain, [](auto one) { return !one.second; });
  if (model == plain.end())
    model = llvm::find_if(plain, [&](auto one) {
      const std::string &word = command.flags[one.first];
      return word == "-" || llvm::sys::fs::is_regular_file(word);
    });
  if (model == plain.end())
    return llvm::createStringError("give a model to check; see --help");
  command.model = command.flags[model->first];
  command.flags.erase(command.flags.begin() + model->first);
  return command;
}

std::vector<std::string> CompileCommand::getCompilingFlags() const {
  static constexpr StringLiteral kOfPrinting[] = {
      "mlir-print",       "mlir-elide",         "mlir-pretty",
      "mlir-use-nameloc", "emit-mlir-bytecode", "mlir-disable-threading"};
  std::vector<std::string> kept;
  bool isDropped = false;
  for (StringRef word : flags) {
    // A value goes with its flag.
    if (isFlag(word))
      isDropped = llvm::any_of(kOfPrinting, [&](StringRef start) {
        return word.ltrim('-').starts_with(start);
      });
    if (!isDropped)
      kept.push_back(word.str());
  }
  return kept;
}

/// Moves the words that are not for Weir from `words` to the result.
static std::vector<std::string>
takeCompilerWords(SmallVectorImpl<const char *> &words) {
  std::vector<std::string> theirs;
  SmallVector<const char *> ours = {words.front()};
  for (size_t at = 1; at < words.size(); ++at) {
    StringRef word = words[at], name = word.ltrim('-');
    if (word == "--") {
      theirs.insert(theirs.end(), words.begin() + at, words.end());
      break;
    }
    if (!word.starts_with("-") || (!name.starts_with("weir-") && name != "h" &&
                                   name != "help" && name != "version")) {
      theirs.push_back(word.str());
      continue;
    }
    ours.push_back(words[at]);
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option && option->getValueExpectedFlag() == cl::ValueRequired &&
        at + 1 < words.size())
      ours.push_back(words[++at]);
  }
  words = ours;
  return theirs;
}

std::optional<std::vector<std::string>> parseOwnFlags(int argc, char **argv,
                                                      StringRef overview) {
  cl::HideUnrelatedOptions(getFlagCategory());
  llvm::BumpPtrAllocator allocator;
  SmallVector<const char *> words(argv, argv + argc);
  if (llvm::Error error =
          cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine)
              .expandResponseFiles(words)) {
    llvm::WithColor::error(llvm::errs(),
                           llvm::sys::path::filename(words.front()))
        << toString(std::move(error)) << '\n';
    return std::nullopt;
  }
  std::vector<std::string> theirs = takeCompilerWords(words);
  if (!cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(),
                                   overview, &llvm::errs()))
    return std::nullopt;
  return theirs;
}

} // namespace weir
