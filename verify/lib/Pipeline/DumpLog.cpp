#include "Pipeline/DumpLog.h"
#include "Pipeline/Stages.h"

#include <map>

namespace weir {

namespace {
struct Dump {
  bool isBefore;
  std::string pass;
  /// Which op it shows: the symbol and the kind in its first line.
  std::string subject;
  Excerpt excerpt;
  /// The function that the banner names, as it does in dumps at module scope.
  std::string function;
  Ties ties = Ties::Reference;
};
} // namespace

static constexpr StringLiteral kInitializer = "initializer#";

/// Reads the `('util.func' operation: @main)` at the end of a banner.
static StringRef findBannerFunction(StringRef banner) {
  auto [kind, rest] = banner.split(" ('").second.split("' operation");
  if (kind.ends_with("initializer"))
    return kInitializer;
  return kind.ends_with("func") ? rest.split('@').second.rsplit(')').first : "";
}

/// Banners do not say which initializer they mean, but a pass takes them in
/// order.
static void numberInitializers(MutableArrayRef<Dump> dumps) {
  std::map<std::pair<std::string, bool>, size_t> runs;
  for (Dump &dump : dumps) {
    if (dump.function != kInitializer)
      continue;
    size_t count = dump.excerpt.text.count("util.initializer");
    dump.function += std::to_string(runs[{dump.pass, dump.isBefore}]++ %
                                    std::max<size_t>(count, 1));
  }
}

static void assignTies(MutableArrayRef<Dump> dumps) {
  auto points = llvm::map_to_vector(dumps, [](const Dump &dump) {
    bool showsModule = StringRef(dump.subject).ends_with("module ");
    return DumpPoint{dump.isBefore, dump.pass,
                     showsModule ? dump.function : dump.subject};
  });
  std::vector<Ties> ties = findTies(points);
  for (auto [dump, found] : llvm::zip_equal(dumps, ties))
    dump.ties = found;
}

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
      dumps.push_back({isBefore,
                       pass.str(),
                       "",
                       {StringRef(line.end(), 0), number},
                       findBannerFunction(banner).str()});
      isInDump = true;
    } else if ((isInDump = isInDump && isPartOfIR(line.rtrim('\r')))) {
      StringRef &text = dumps.back().excerpt.text;
      text = StringRef(text.data(), line.end() - text.data());
    }
  }
  for (Dump &dump : dumps)
    dump.subject = findSubject(dump.excerpt.text);
  numberInitializers(dumps);
  assignTies(dumps);
  return dumps;
}

static DumpPair makePair(const Dump &before, const Dump &after) {
  return {after.pass,  before.excerpt, after.excerpt,
          before.ties, after.ties,     after.function};
}

std::vector<DumpPair> readDumpLog(StringRef log) {
  std::vector<Dump> dumps = readDumps(log);
  bool hasBefore = llvm::any_of(dumps, std::mem_fn(&Dump::isBefore));
  std::vector<DumpPair> pairs;
  std::map<std::pair<std::string, std::string>, std::vector<const Dump *>> open;
  std::map<std::string, const Dump *> last;
  for (const Dump &dump : dumps) {
    std::vector<const Dump *> &waiting = open[{dump.pass, dump.subject}];
    if (dump.isBefore) {
      waiting.push_back(&dump);
    } else if (!waiting.empty()) {
      pairs.push_back(makePair(*waiting.back(), dump));
      waiting.pop_back();
    } else if (!hasBefore) {
      if (auto previous = last.find(dump.subject); previous != last.end())
        pairs.push_back(makePair(*previous->second, dump));
      // A dump of another kind of op may have changed this one unseen.
      if (StringRef(dump.subject).contains("module") ||
          llvm::any_of(last, [](const auto &one) {
            return StringRef(one.first).contains("module");
          }))
        last.clear();
      if (!StringRef(dump.subject).contains("initializer"))
        last[dump.subject] = &dump;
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
