#include "Generate/Templates.h"

namespace weir::fuzz {

void TemplateWriter::provide(char kind, ArrayRef<StringRef> names) {
  for (StringRef name : names)
    scopes.back().visible.push_back({kind, name.str()});
}

std::string TemplateWriter::pick(char kind, Choices &choices) const {
  SmallVector<StringRef> names;
  for (const Scope &scope : llvm::reverse(scopes))
    for (const Named &value : llvm::reverse(scope.visible))
      if (value.kind == kind)
        names.push_back(value.name);
  unsigned choice = choices.below(256);
  return names[choice % 2 ? choice / 2 % names.size() : 0].str();
}

void TemplateWriter::writeSteps(unsigned count) {
  constexpr size_t kMaxDepth = 4;
  for (; count && !records.isEmpty() && scopes.size() <= kMaxDepth; --count) {
    write(records.take(1).pick(steps));
    write("\n");
  }
}

void TemplateWriter::write(StringRef pattern) {
  Choices choices =
      pattern == "\n" ? Choices({}) : records.take(kRecordSize - 1);
  std::string chosen;
  for (auto [index, part] :
       llvm::enumerate(llvm::to_vector(llvm::split(pattern, '`'))))
    chosen += index % 2 ? choices.pick(llvm::to_vector(llvm::split(part, '|')))
                        : part;

  SmallVector<std::string> values;
  for (size_t at = 0; at < chosen.size(); ++at) {
    if (chosen[at] != '$') {
      text += chosen[at];
      if (chosen[at] == '\n')
        llvm::append_range(scopes.back().visible,
                           std::exchange(scopes.back().pending, {}));
    } else if (char code = chosen[++at]; code == '(') {
      scopes.emplace_back();
    } else if (code == ')') {
      scopes.pop_back();
    } else if (code == '*') {
      writeSteps(1 + choices.below(4));
    } else if (code == '@') {
      markerPlaces.push_back(text.size());
    } else if (llvm::isDigit(code)) {
      text += values[code - '1'];
    } else if (llvm::isLower(code)) {
      text += values.emplace_back(pick(code, choices));
    } else {
      char kind = llvm::toLower(code);
      text += values.emplace_back(formatv("%{0}_{1}", kind, nameCount++));
      scopes.back().pending.push_back({kind, values.back()});
    }
  }
}

std::string TemplateWriter::take(ArrayRef<StringRef> markers, Choices choices) {
  // From the last place backwards, so that the earlier ones stay where they
  // are.
  for (StringRef marker : markers)
    if (!markerPlaces.empty()) {
      markerPlaces.resize(markerPlaces.size() -
                          std::min(choices.below(markerPlaces.size()),
                                   choices.below(markerPlaces.size())));
      text.insert(markerPlaces.back(), marker);
      markerPlaces.pop_back();
    }
  markerPlaces.clear();
  return std::exchange(text, {});
}

} // namespace weir::fuzz
