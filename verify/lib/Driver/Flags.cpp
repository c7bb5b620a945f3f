#include "Driver/Flags.h"

namespace weir::driver {

static Flags filter(const Flags &flags, ArrayRef<StringLiteral> prefixes,
                    bool isWanted) {
  Flags kept;
  for (StringRef flag : flags)
    if (llvm::any_of(prefixes, [&](StringRef prefix) {
          return flag.starts_with(prefix);
        }) == isWanted)
      kept.push_back(flag.str());
  return kept;
}

Flags Flags::only(ArrayRef<StringLiteral> prefixes) const {
  return filter(*this, prefixes, true);
}

Flags Flags::without(ArrayRef<StringLiteral> prefixes) const {
  return filter(*this, prefixes, false);
}

std::string Flags::get(StringRef name, StringRef otherwise) const {
  for (StringRef flag : llvm::reverse(*this))
    if (auto [key, value] = flag.split('='); key == name)
      return flag == name ? "true" : value.str();
  return otherwise.str();
}

bool Flags::isOn(StringRef name) const {
  std::string value = get(name, "false");
  return value != "0" && !StringRef(value).equals_insensitive("false");
}

std::string Flags::take(StringRef name, StringRef otherwise) {
  std::string value = get(name, otherwise);
  llvm::erase_if(*this,
                 [&](StringRef flag) { return flag.split('=').first == name; });
  return value;
}

Flags Flags::getCompiling() const {
  return without(kOfPrinting)
      .without(kOfReports)
      .without({kStatistics, kPhaseDumps, "--emit-mlir-bytecode"});
}

llvm::StringMap<bool> listFlags(const std::string &tool) {
  llvm::StringMap<bool> flags;
  // A tool that cannot even do this fails again, where it matters.
  llvm::consumeError(runByLines({tool, "--help-hidden"}, [&](StringRef line) {
    line = line.ltrim(' ');
    StringRef name = line.take_until(
        [](char c) { return c == ' ' || c == '=' || c == '['; });
    if (name.starts_with("--"))
      flags.try_emplace(name, true).first->second &=
          line.drop_front(name.size()).starts_with("=");
  }));
  return flags;
}

llvm::Expected<Arguments> splitArguments(ArrayRef<std::string> words,
                                         const std::string &compiler) {
  std::optional<llvm::StringMap<bool>> known;
  auto needsValue = [&](StringRef flag) {
    if (flag.contains('=') || flag == "--o")
      return flag == "--o";
    if (!known)
      known = listFlags(compiler);
    return known->lookup(flag);
  };
  Arguments arguments;
  Words inputs;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    std::string flag = word.starts_with("--") ? word.str() : ("-" + word).str();
    if (word == "--")
      llvm::append_range(inputs, std::exchange(words, {}));
    else if (word == "-" || !word.starts_with("-"))
      inputs.push_back(word.str());
    else if (!needsValue(flag))
      arguments.flags.push_back(flag);
    else if (words.empty())
      return llvm::createStringError(word + " needs a value");
    else
      arguments.flags.push_back(flag + "=" + words.consume_front());
  }
  if (inputs.size() > 1)
    return llvm::createStringError(
        "more than one input: " + llvm::join(inputs, " ") +
        "; write flags as --name=value");
  if (!inputs.empty())
    arguments.input = inputs.front();
  return arguments;
}

} // namespace weir::driver
