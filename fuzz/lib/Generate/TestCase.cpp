#include "Generate/TestCase.h"

namespace weir::fuzz {

static constexpr StringLiteral kHeader = "// weir-choices v1: ";

std::string makeTestCase(ArrayRef<uint8_t> choices, Profile profile) {
  return (kHeader + llvm::toHex(choices) + "\n" +
          generateProgram(choices, profile))
      .str();
}

std::optional<Bytes> getChoices(StringRef testCase) {
  std::string bytes;
  if (!testCase.consume_front(kHeader) ||
      !llvm::tryGetFromHex(testCase.take_while(llvm::isHexDigit), bytes))
    return std::nullopt;
  return Bytes(bytes.begin(), bytes.end());
}

} // namespace weir::fuzz
