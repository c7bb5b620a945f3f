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

void mutateChoices(Bytes &choices, std::minstd_rand &random,
                   function_ref<void(MutableArrayRef<uint8_t>)> changeRecord) {
  choices.resize(llvm::alignTo(
      std::clamp(choices.size(), 3 * kRecordSize, kMaxChoices), kRecordSize));
  size_t offset = random() % (choices.size() / kRecordSize) * kRecordSize;
  auto record = choices.begin() + static_cast<ptrdiff_t>(offset);
  unsigned kind = offset < 2 * kRecordSize ? 2 : random() % 4;
  if (kind == 0) {
    Bytes added = makeBytes(random(), kRecordSize);
    choices.insert(record, added.begin(), added.end());
  } else if (kind == 1) {
    choices.erase(record, record + kRecordSize);
  } else {
    changeRecord({&*record, kRecordSize});
  }
}

} // namespace weir::fuzz
