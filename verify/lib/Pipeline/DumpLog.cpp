#include "Pipeline/DumpLog.h"

#include <map>

namespace weir {

namespace {
struct Dump {
  bool isBefore;
  std::string pass;
  /// Which op it shows: the symbol and the kind in its first line.
  std::string subject;
  Excerpt excerpt;
};
} // namespace

/// Whether `line`, which is not indented, can be part of printed IR.
static bool isPartOfIR(StringRef line) {
  if (line.empty() || StringRef(" \t\"#!^}{)").contains(line.front()) ||
      line.starts_with("//"))
    return true;
  StringRef word = line.take_until(llvm::isSpace);
  return word == "module" ||
         (word.contains('.') && !word.contains(':') && !word.contains('/'));
}

static std::string findSubject(StringRef text) {
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.trim().empty() || StringRef("#!/").contains(line.front()))
      continue;
    StringRef kind = line.ltrim('"').take_while(
        [](char c) { return llvm::isAlpha(c) || c == '.'; });
    StringRef name = line.contains("sym_name = \"")
                         ? line.split("sym_name = \"").second.split('"').first
                     : kind.ends_with("func")
                         ? line.split('@').second.split('(').first
                         : "";
    return (kind + " " + name).str();
  }
  return "";
}

static std::vector<Dump> readDumps(StringRef log) {
  std::vector<Dump> dumps;
  bool isInDump = false;
  unsigned number = 0;
  for (StringRef line : llvm::split(log, '\n')) {
    ++number;
    StringRef banner = line.split("// -----// IR Dump ").second;
    bool isBefore = banner.consume_front("Before ");
    if (isBefore || banner.consume_front("After ")) {
      StringRef pass = banner.split(" ('").first.split(" //-----").first;
      pass.consume_back(" Failed");
      dumps.push_back(
          {isBefore, pass.str(), "", {StringRef(line.end(), 0), number}});
      isInDump = true;
    } else if ((isInDump = isInDump && isPartOfIR(line.rtrim('\r')))) {
      StringRef &text = dumps.back().excerpt.text;
      text = StringRef(text.data(), line.end() - text.data());
    }
  }
  for (Dump &dump : dumps)
    dump.subject = findSubject(dump.excerpt.text);
  return dumps;
}

std::vector<DumpPair> readDumpLog(StringRef log) {
  std::vector<Dump> dumps = readDumps(log);
  bool hasBefore = llvm::any_of(dumps, std::mem_fn(&Dump::isBefore));
  std::vector<DumpPair> pairs;
  std::map<std::pair<std::string, std::string>, std::vector<Excerpt>> open;
  std::map<std::string, Excerpt> last;
  for (const Dump &dump : dumps) {
    std::vector<Excerpt> &waiting = open[{dump.pass, dump.subject}];
    if (dump.isBefore) {
      waiting.push_back(dump.excerpt);
    } else if (!waiting.empty()) {
      pairs.push_back({dump.pass, waiting.back(), dump.excerpt});
      waiting.pop_back();
    } else if (!hasBefore) {
      if (auto previous = last.find(dump.subject); previous != last.end())
        pairs.push_back({dump.pass, previous->second, dump.excerpt});
      // A dump of another kind of op may have changed this one unseen.
      if (StringRef(dump.subject).contains("module") ||
          llvm::any_of(last, [](const auto &one) {
            return StringRef(one.first).contains("module");
          }))
        last.clear();
      if (!StringRef(dump.subject).contains("initializer"))
        last[dump.subject] = dump.excerpt;
    }
  }
  return pairs;
}

std::vector<Excerpt> splitAtMarkers(StringRef text) {
  std::vector<Excerpt> pieces = {{text.take_front(0), 1}};
  unsigned number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    StringRef &piece = pieces.back().text;
    if (line.trim() == "// -----")
      pieces.push_back({StringRef(line.end(), 0), number});
    else
      piece = StringRef(piece.data(), line.end() - piece.data());
  }
  return pieces;
}

} // namespace weir
