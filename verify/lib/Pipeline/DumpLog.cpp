#include "Pipeline/DumpLog.h"
#include "Functions/Functions.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/WithColor.h"

namespace weir {

static constexpr StringLiteral kBanner = "// -----// IR Dump ",
                               kNumbered = "initializer#";

std::string nameInitializer(SmallVector<StringRef> assigned) {
  llvm::sort(assigned);
  assigned.erase(llvm::unique(assigned), assigned.end());
  return "the initializer of " + llvm::join(assigned, ", ");
}

/// `line` without a start that is like `prefix`, but for its numbers and the
/// spaces that pad them. If the line ends within that start, nothing is left.
static StringRef dropPrefix(StringRef line, StringRef prefix) {
  auto isVarying = [](char c) { return llvm::isDigit(c); };
  StringRef rest = line;
  while (!prefix.empty() && !rest.empty()) {
    if (StringRef next = prefix.ltrim(' ');
        !next.empty() && isVarying(next.front())) {
      prefix = next.drop_while(isVarying);
      rest = rest.ltrim(' ').drop_while(isVarying);
    } else if (rest.consume_front(prefix.take_front())) {
      prefix = prefix.drop_front();
    } else {
      return line;
    }
  }
  return rest;
}

/// A large constant becomes a resource that is named by a hash of its bytes.
static void appendLine(std::string &text, StringRef line, bool keepsWeights) {
  constexpr StringLiteral kOpening = "dense<\"0x";
  constexpr size_t kMostDigits = 16 << 10, kNameLength = 16;
  while (!keepsWeights && line.size() > kMostDigits &&
         line.contains(kOpening)) {
    auto [start, rest] = line.split(kOpening);
    StringRef digits = rest.split('"').first;
    text += start;
    line = rest.drop_front(digits.size());
    if (digits.size() > kMostDigits && line.consume_front("\""))
      text +=
          "dense_resource<weights" +
          llvm::toHex(
              ArrayRef(llvm::SHA256::hash(llvm::arrayRefFromStringRef(digits)))
                  .take_front(kNameLength));
    else
      text += kOpening.str() + digits.str();
  }
  text += line;
  text += '\n';
}

/// Reads `CSEPass: cse{...} ('util.func' operation: @main) //----- //`, or the
/// older `CSE (cse) //----- //`.
void DumpReader::begin(StringRef banner) {
  dump = std::make_shared<Dump>();
  dump->line = lineCount;
  dump->isBefore = banner.consume_front("Before ");
  banner.consume_front("After ");
  auto [name, anchor] = banner.split(" //-----").first.split(" ('");
  dump->banner = name;
  if (size_t at = name.find(" Failed"); at != StringRef::npos) {
    dump->hasFailed = true;
    dump->banner.erase(at, StringRef(" Failed").size());
  }
  name = StringRef(dump->banner).split('{').first;
  dump->pass = name.contains(": ")   ? name.rsplit(": ").second
               : name.ends_with(")") ? name.rsplit('(').second.drop_back()
                                     : name;
  auto [kind, symbol] = anchor.split("' operation");
  if (kind.ends_with("initializer"))
    dump->function = kNumbered;
  else if (kind.ends_with("func"))
    dump->function = "@" + takeSymbol(symbol.split('@').second).str();
  else if (kind.contains("executable"))
    dump->subject = Dump::Kernel;
  part = Part::Head;
}

/// Sets what the first line of the op tells.
static void readSubject(Dump &dump, StringRef line) {
  StringRef kind = line.ltrim('"').take_while(
      [](char c) { return llvm::isAlpha(c) || c == '.' || c == '_'; });
  if (kind.ends_with("module"))
    return;
  dump.subject = kind.contains("executable") ? Dump::Kernel : Dump::Function;
  if (kind.ends_with("initializer"))
    dump.function = nameInitializer({});
  else
    dump.function = "@" + takeSymbol(line.contains("sym_name = ")
                                         ? line.split("sym_name = ").second
                                         : line.split('@').second)
                              .str();
}

/// Whether `line` goes on with the dump.
bool DumpReader::takes(StringRef line) {
  auto startsWithOneOf = [&](StringRef characters) {
    return line.empty() || characters.contains(line.front());
  };
  bool opens = line.rtrim().ends_with("{");
  switch (part) {
  case Part::Head: {
    if (startsWithOneOf(" \t#!]") || line.starts_with("//"))
      return true;
    StringRef word = line.take_until(llvm::isSpace);
    if (word != "module" && !word.starts_with("\"") &&
        (!word.contains('.') || word.contains(':') || word.contains('/')))
      return false;
    readSubject(*dump, line);
    part = opens ? Part::Body : Part::Tail;
    return true;
  }
  case Part::Body:
    if (line.starts_with("}") && !opens)
      part = Part::Tail;
    return startsWithOneOf(" \t^}]");
  case Part::Tail:
    if (line.starts_with("{-#"))
      part = Part::Blobs;
    return part == Part::Blobs || startsWithOneOf("#!") || line.trim().empty();
  case Part::Blobs:
    if (line.contains("#-}"))
      part = Part::Tail;
    return true;
  }
  llvm_unreachable("all parts are covered");
}

void DumpReader::end() {
  if (!dump)
    return;
  StringRef text = dump->text;
  dump->isWhole = part == Part::Tail;
  // Only a whole executable has the host code around its kernels.
  if (text.contains("!stream.binding") && !text.contains("stream.executable"))
    dump->subject = Dump::Kernel;
  if (dump->function == kNumbered) {
    // Banners do not say which one they mean, but a pass takes them in order.
    size_t count = std::max<size_t>(text.count("util.initializer"), 1);
    dump->function +=
        std::to_string(initializerRuns[{dump->pass, dump->isBefore}]++ % count);
  } else if (dump->function == nameInitializer({})) {
    SmallVector<StringRef> assigned;
    for (StringRef rest :
         llvm::drop_begin(llvm::split(text, "util.global.store")))
      assigned.push_back(takeSymbol(rest.split('\n').first.split('@').second));
    dump->function = nameInitializer(assigned);
  }
  onDump(std::exchange(dump, nullptr));
}

void DumpReader::addLine(StringRef line) {
  if (++lineCount == 1)
    line.consume_front("\xEF\xBB\xBF");
  line = line.rtrim('\r');
  constexpr size_t kLongestPrefix = 1024;
  if (size_t at = line.take_front(kLongestPrefix).find(kBanner);
      at != StringRef::npos) {
    end();
    prefix = line.take_front(at);
    return begin(line.drop_front(at + kBanner.size()));
  }
  line = dropPrefix(line, prefix);
  if (dump && takes(line))
    return appendLine(dump->text, line, keepsWeights);
  end();
  onOtherLine(line);
}

LogicalResult DumpReader::finish(StringRef rest) {
  bool isCut = !rest.empty() && kBanner.starts_with(dropPrefix(rest, prefix)) &&
               (!dump || part == Part::Tail);
  bool isAtHead = part == Part::Head;
  if (!rest.empty() && !isCut)
    addLine(rest);
  // The start of an op's first line looks like an op without a body.
  if (isAtHead)
    part = Part::Head;
  end();
  return failure(isCut);
}

Buffer readLog(StringRef path) {
  Buffer log = readInput(path, /*checksNesting=*/false);
  if (!log)
    return nullptr;
  StringRef problem = log->getBuffer().starts_with("\x1f\x8b")
                          ? "it is compressed; unpack it with gunzip"
                      : isBytecode(*log)
                          ? "it is MLIR bytecode, and no log of dumps"
                          : "";
  if (problem.empty())
    return log;
  llvm::WithColor::error(llvm::errs(), path) << problem << '\n';
  return nullptr;
}

LogicalResult readDumps(StringRef log, std::function<void(DumpRef)> onDump) {
  DumpReader reader(std::move(onDump), [](StringRef) {});
  for (size_t end = 0; (end = log.find('\n')) != StringRef::npos;
       log = log.drop_front(end + 1))
    reader.addLine(log.take_front(end));
  return reader.finish(log);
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
