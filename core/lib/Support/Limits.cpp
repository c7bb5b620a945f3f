#include "Support/Limits.h"

#include "llvm/Support/thread.h"

#include <malloc.h>

namespace weir {

static unsigned maxNesting = 1000, maxInputMiB = 2048;

void registerLimitFlags(llvm::cl::OptionCategory &category) {
  namespace cl = llvm::cl;
  static cl::opt<unsigned, true> nesting(
      "max-nesting",
      cl::desc(
          "Levels of regions, types or attributes that input may have (1000)"),
      cl::location(maxNesting), cl::cat(category),
      cl::sub(cl::SubCommand::getAll())),
      size("max-input-mib", cl::desc("Mebibytes that an input may have (2048)"),
           cl::location(maxInputMiB), cl::cat(category),
           cl::sub(cl::SubCommand::getAll()));
}

std::string checkSize(uint64_t bytes) {
  if (bytes <= uint64_t{maxInputMiB} << 20)
    return "";
  return formatv(
      "the input is past the limit of {0} MiB; --max-input-mib raises it",
      maxInputMiB);
}

std::optional<DeepNesting> checkNesting(StringRef text) {
  // The module, the function and an op's own syntax come on top of the levels.
  constexpr unsigned kAllowance = 8;
  // Each kind counts alone, so that `({` is one level, as it is to the reader.
  static constexpr StringLiteral kOpeners = "{([<", kClosers = "})]>";
  std::array<unsigned, 4> depths = {};
  std::array<bool, 256> matters = {};
  for (unsigned char special : StringRef("{([<})]>\"/-"))
    matters[special] = true;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!matters[static_cast<unsigned char>(text[at])])
      continue;
    switch (char next = text[at]) {
    case '"':
      for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        at += text[at] == '\\';
      break;
    case '/':
      if (text.substr(at).starts_with("//"))
        at = std::min(text.find('\n', at), text.size());
      break;
    case '-':
      at += text.substr(at).starts_with("->");
      break;
    case '}':
    case ')':
    case ']':
    case '>':
      if (unsigned &depth = depths[kClosers.find(next)])
        --depth;
      break;
    case '{':
    case '(':
    case '[':
    case '<':
      if (++depths[kOpeners.find(next)] > uint64_t{maxNesting} + kAllowance)
        return DeepNesting{
            static_cast<unsigned>(text.take_front(at).count('\n') + 1),
            static_cast<unsigned>(at - text.take_front(at).rfind('\n')),
            formatv("nesting is past the limit of {0} levels; --max-nesting "
                    "raises it",
                    maxNesting)};
      break;
    default:
      break;
    }
  }
  return std::nullopt;
}

int runWithDeepStack(function_ref<int()> tool) {
  constexpr uint64_t kBytesPerLevel = 128 << 10, kBaseBytes = 16 << 20,
                     kMostBytes = uint64_t{3} << 30;
  // The heap of a second thread would grow by one system call a page.
  mallopt(M_ARENA_MAX, 1);
  int status = 0;
  llvm::thread(std::optional<unsigned>(std::min(
                   kBaseBytes + kBytesPerLevel * maxNesting, kMostBytes)),
               [&] { status = tool(); })
      .join();
  return status;
}

} // namespace weir
