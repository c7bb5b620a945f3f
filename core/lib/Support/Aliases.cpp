#include "Support/Aliases.h"

namespace weir {

namespace {
class AliasExpander {
public:
  explicit AliasExpander(StringRef text) : rest(text) {}

  /// The expanded text, or nothing if it would be the same.
  std::optional<std::string> run() {
    copied = rest.data();
    while (!rest.empty())
      scanLine();
    if (output.empty())
      return std::nullopt;
    flush(rest.data());
    return std::move(output);
  }

private:
  static StringRef takeName(StringRef text) {
    auto isInName = [](char c) {
      return llvm::isAlnum(c) || StringRef("_$.").contains(c);
    };
    return text.take_front(1 + text.substr(1).take_while(isInName).size());
  }

  void flush(const char *end) {
    output.append(copied, end);
    copied = end;
  }

  void skipString() {
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"' && rest[end] != '\n')
      end += rest[end] == '\\' ? 2 : 1;
    rest = rest.substr(end < rest.size() && rest[end] == '"' ? end + 1 : end);
  }

  /// Scans up to a line end outside all brackets of dialect bodies. If this
  /// defines an alias, remembers its text, expanded and on one line.
  void scanLine() {
    bool definition = false;
    std::string text;
    StringRef defined = takeName(rest.ltrim(" \t"));
    if (defined.size() > 1 && (defined[0] == '#' || defined[0] == '!')) {
      StringRef value = rest.ltrim(" \t").substr(defined.size()).ltrim(" \t");
      if (value.consume_front("=")) {
        rest = value.ltrim();
        definition = true;
      }
    }
    unsigned bodyDepth = 0, openBrackets = 0;
    while (!rest.empty() &&
           (rest[0] != '\n' || bodyDepth || (definition && openBrackets))) {
      StringRef token = scanToken(bodyDepth, definition);
      if (!definition)
        continue;
      if (token.size() == 1 && StringRef("<[({").contains(token[0]))
        ++openBrackets;
      if (token.size() == 1 && StringRef(">])}").contains(token[0]) &&
          openBrackets)
        --openBrackets;
      if (text.size() <= kLongestAlias)
        text += token == "\n" || token == "\r" ? " " : token;
    }
    rest = rest.substr(1);
    if (definition && text.size() <= kLongestAlias)
      aliases[defined] = StringRef(text).rtrim().str();
  }

  /// Consumes one token, and returns what it stands for.
  StringRef scanToken(unsigned &bodyDepth, bool inDefinition) {
    StringRef start = rest;
    char first = rest[0];
    if (rest.starts_with("//") && !bodyDepth) {
      rest = rest.substr(rest.find('\n'));
      return "";
    }
    if (first == '"') {
      skipString();
    } else if (rest.starts_with("->") || rest.starts_with(">=")) {
      rest = rest.drop_front(2);
    } else if (first == '#' || first == '!') {
      StringRef name = takeName(rest);
      rest = rest.drop_front(name.size());
      opensBody = rest.starts_with("<");
      auto alias = opensBody || (!bodyDepth && !inDefinition)
                       ? aliases.end()
                       : aliases.find(name);
      if (alias == aliases.end())
        return name;
      if (bodyDepth) {
        flush(name.begin());
        output += alias->second;
        copied = name.end();
      }
      return alias->second;
    } else {
      rest = rest.drop_front();
      bodyDepth += first == '<' && (bodyDepth || opensBody);
      bodyDepth -= first == '>' && bodyDepth;
      opensBody = false;
    }
    return start.drop_back(rest.size());
  }

  /// Aliases of aliases can double in length with each line.
  static constexpr size_t kLongestAlias = 1 << 20;

  StringRef rest;
  const char *copied = nullptr;
  bool opensBody = false;
  std::string output;
  llvm::StringMap<std::string> aliases;
};
} // namespace

static bool mayDefineAliases(StringRef text) {
  for (StringRef line : llvm::split(text, '\n'))
    if (line = line.ltrim(" \t");
        line.starts_with("#") || line.starts_with("!"))
      return true;
  return false;
}

std::optional<std::string> expandAliases(StringRef text) {
  return mayDefineAliases(text) ? AliasExpander(text).run() : std::nullopt;
}

} // namespace weir
