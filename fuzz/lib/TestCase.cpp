#include "TestCase.h"
#include "Support/Input.h"

#include <chrono>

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

std::string shrink(const Target &target, StringRef testCase,
                   const Failure &failure) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(5);
  std::string best = testCase.str();
  std::optional<Bytes> choices = getChoices(testCase);
  if (!choices || target.mutatesText)
    return best;
  std::unique_ptr<MLIRContext> context = createContext();
  auto tryInstead = [&](Bytes candidate) {
    if (candidate == *choices || Clock::now() > deadline)
      return false;
    std::string text = makeTestCase(candidate, target.profile);
    std::optional<Failure> same = target.run(*context, text, [](ModuleOp) {});
    if (!same || same->kind != failure.kind || same->cause != failure.cause)
      return false;
    best = std::move(text);
    choices = std::move(candidate);
    return true;
  };
  // Drops the records of steps, last first, and then simplifies what is left.
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t end = choices->size(); end >= 3 * kRecordSize;
         end -= kRecordSize) {
      Bytes fewer = *choices;
      auto last = fewer.begin() + static_cast<ptrdiff_t>(end);
      fewer.erase(last - kRecordSize, last);
      changed |= tryInstead(fewer);
    }
  for (size_t index = 0; index < choices->size(); ++index) {
    Bytes simpler = *choices;
    simpler[index] = 0;
    tryInstead(simpler);
  }
  return best;
}

} // namespace weir::fuzz
