#include "Report/Diff.h"

#include "llvm/Transforms/Utils/LongestCommonSequence.h"

namespace weir {

namespace {
struct Listing {
  Listing(StringRef text, bool hasNames) {
    text.rtrim('\n').split(lines, '\n');
    for (auto [number, line] : llvm::enumerate(lines))
      keys.emplace_back(number, hasNames ? size_t{llvm::hash_value(line)}
                                         : hashWithoutNames(line));
  }

  static size_t hashWithoutNames(StringRef line) {
    auto isInName = [](char c) {
      return llvm::isAlnum(c) || StringRef("_$.-").contains(c);
    };
    llvm::hash_code hash = llvm::hash_value(line.split('%').first.ltrim());
    for (StringRef part : llvm::drop_begin(llvm::split(line, '%')))
      hash = llvm::hash_combine(hash, part.drop_while(isInName));
    return hash;
  }

  SmallVector<StringRef, 0> lines;
  std::vector<std::pair<size_t, size_t>> keys;
};
} // namespace

std::string diffPrograms(StringRef before, StringRef after) {
  // The search takes quadratic memory where most lines differ.
  constexpr size_t kMostLines = 1500, kContext = 3;
  bool onlyNamesDiffer = Listing(before, /*hasNames=*/false).keys ==
                         Listing(after, /*hasNames=*/false).keys;
  Listing old(before, onlyNamesDiffer), now(after, onlyNamesDiffer);
  size_t same =
             std::ranges::mismatch(old.keys, now.keys).in1 - old.keys.begin(),
         first = same - std::min(same, kContext);
  auto cut = [&](const Listing &side) {
    return ArrayRef(side.keys).drop_front(first).take_front(kMostLines);
  };
  std::vector<std::pair<size_t, size_t>> matches = {
      {first + cut(old).size(), first + cut(now).size()}};
  llvm::longestCommonSequence<size_t, size_t>(
      cut(old), cut(now), std::equal_to<>(),
      [&](size_t a, size_t b) { matches.emplace_back(a, b); });
  llvm::sort(matches);

  std::vector<std::pair<char, StringRef>> rows;
  size_t left = first, right = first;
  for (auto [a, b] : matches) {
    for (; left < a; ++left)
      rows.emplace_back('-', old.lines[left]);
    for (; right < b; ++right)
      rows.emplace_back('+', now.lines[right]);
    if (b != matches.back().second)
      rows.emplace_back(' ', now.lines[b]);
    ++left, ++right;
  }
  std::string text;
  bool isInGap = false;
  for (auto [position, row] : llvm::enumerate(rows)) {
    size_t start = position - std::min(position, kContext);
    bool wasInGap = std::exchange(
        isInGap, llvm::all_of(ArrayRef(rows)
                                  .take_front(position + kContext + 1)
                                  .drop_front(start),
                              [](auto near) { return near.first == ' '; }));
    if (!isInGap)
      text += (wasInGap && !text.empty() ? " ...\n" : "") +
              (Twine(row.first) + row.second + "\n").str();
  }
  if (std::max(old.lines.size(), now.lines.size()) > first + kMostLines)
    text += " ... (the rest is not compared)\n";
  return text;
}

} // namespace weir
