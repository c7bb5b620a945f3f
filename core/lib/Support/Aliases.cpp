#include "Support/Aliases.h"
#include "Support/Trivia.h"

#include "llvm/Support/xxhash.h"

namespace weir {

/// With the `#` or `!` that `text` starts with.
static StringRef takeName(StringRef text) {
  auto isInName = [](char c) {
    return llvm::isAlnum(c) || StringRef("_$.-").contains(c);
  };
  StringRef name =
      text.take_front(1 + text.substr(1).take_while(isInName).size());
  return text.substr(name.size()).starts_with(">") && name.ends_with("-")
             ? name.drop_back()
             : name;
}

/// What follows the `=`, if `text` starts like the definition of an alias.
static std::optional<StringRef> findValue(StringRef text) {
  if (!text.starts_with("#") && !text.starts_with("!"))
    return std::nullopt;
  StringRef name = takeName(text);
  if (name.contains('.'))
    return std::nullopt;
  text = skipTrivia(text.substr(name.size()));
  if (!text.consume_front("=") || text.starts_with(">"))
    return std::nullopt;
  return skipTrivia(text);
}

namespace {
class AliasExpander {
public:
  explicit AliasExpander(StringRef text)
      : rest(text), longestAlias(std::max<size_t>(1 << 20, text.size())) {}

  /// The expanded text, or nothing if it would be the same.
  std::optional<std::string> run() {
    copied = rest.data();
    while (!rest.empty())
      if (isAtDefinition())
        scanDefinition();
      else
        scanToken(/*inDefinition=*/false);
    if (output.empty())
      return std::nullopt;
    flush(rest.data());
    return std::move(output);
  }

private:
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

  /// An alias is defined once and before its uses, such as `: !type = value`.
  bool isAtDefinition() const {
    return !bodyDepth && findValue(rest) && !aliases.contains(takeName(rest));
  }

  /// Whether a value of which `text` has been read ends here.
  bool isAtEndOf(StringRef text) const {
    if (rest[0] != '\n')
      return isAtDefinition();
    text = text.rtrim();
    StringRef next = skipTrivia(rest);
    return !text.ends_with(":") && !text.ends_with("-") &&
           !text.ends_with("->") &&
           (next.empty() || !StringRef(":<(-").contains(next[0]));
  }

  /// Remembers the alias's text, expanded and on one line.
  void scanDefinition() {
    StringRef name = takeName(rest);
    rest = *findValue(rest);
    std::string text;
    bool isTooLong = false;
    auto abridge = [&] {
      text = formatv("{0}.{1:x-}", name, llvm::xxh3_64bits(text));
    };
    for (unsigned openBrackets = 0;
         !rest.empty() && (bodyDepth || openBrackets || !isAtEndOf(text));) {
      StringRef token = scanToken(/*inDefinition=*/true);
      if (token.size() == 1 && StringRef("<[({").contains(token[0]))
        ++openBrackets;
      if (token.size() == 1 && StringRef(">])}").contains(token[0]) &&
          openBrackets)
        --openBrackets;
      text += token == "\n" || token == "\r" ? " " : token;
      if (text.size() > longestAlias) {
        isTooLong = true;
        abridge();
      }
    }
    if (isTooLong)
      abridge();
    aliases[name] = StringRef(text).rtrim().str();
  }

  /// Consumes one token, and returns what it stands for.
  StringRef scanToken(bool inDefinition) {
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

  StringRef rest;
  /// Aliases of aliases can double in length with each line. A longer one
  /// becomes a name with a hash of its text, so that it still shows a change.
  const size_t longestAlias;
  const char *copied = nullptr;
  bool opensBody = false;
  unsigned bodyDepth = 0;
  std::string output;
  llvm::StringMap<std::string> aliases;
};
} // namespace

static bool mayDefineAliases(StringRef text) {
  for (char sigil : {'#', '!'})
    for (size_t at = 0; (at = text.find(sigil, at)) != StringRef::npos; ++at)
      if (findValue(text.substr(at)))
        return true;
  return false;
}

std::optional<std::string> expandAliases(StringRef text) {
  return mayDefineAliases(text) ? AliasExpander(text).run() : std::nullopt;
}

} // namespace weir
