// What the writers of stream programs share: the choices, and the text so far.

#ifndef WEIR_FUZZ_LINEWRITER_H
#define WEIR_FUZZ_LINEWRITER_H

#include "Generate/Generator.h"

#include <set>

namespace weir::fuzz {

class LineWriter {
protected:
  explicit LineWriter(ArrayRef<uint8_t> bytes)
      : records(bytes), step(records.take(kRecordSize)),
        ending(records.take(kRecordSize)) {}

  /// A kind of step, and how often it is taken. A weight of 0 turns it off.
  template <typename Writer>
  struct Action {
    unsigned weight;
    void (Writer::*write)();
  };

  /// Has the next record choose one of `actions`, and decide its details.
  template <typename Writer>
  void takeStep(std::initializer_list<Action<Writer>> actions) {
    step = records.take(kRecordSize);
    unsigned total = 0;
    for (const Action<Writer> &action : actions)
      total += action.weight;
    unsigned choice = step.below(total);
    for (const Action<Writer> &action : actions) {
      if (choice < action.weight)
        return (static_cast<Writer *>(this)->*action.write)();
      choice -= action.weight;
    }
  }

  std::string makeName() { return "%v" + std::to_string(nameCount++); }
  SmallVector<std::string> makeNames(size_t count) {
    return llvm::map_to_vector(llvm::seq(count),
                               [&](size_t) { return makeName(); });
  }
  template <typename... Args>
  void emit(const char *format, Args &&...args) {
    body.append(2 * (depth + 1), ' ');
    body += formatv(false, format, std::forward<Args>(args)...).str() + "\n";
  }
  template <typename... Args>
  std::string emitValue(const char *format, Args &&...args) {
    std::string name = makeName();
    emit("{0} = {1}", name,
         formatv(false, format, std::forward<Args>(args)...).str());
    return name;
  }
  std::string getConstant(unsigned value) {
    constants.insert(value);
    return "%c" + std::to_string(value);
  }
  /// The lines that define `%seven` and all that `getConstant` has named.
  std::string getConstantLines() const {
    std::string lines = "  %seven = arith.constant 7 : i32\n";
    for (unsigned value : constants)
      lines += formatv("  %c{0} = arith.constant {0} : index\n", value);
    return lines;
  }

  /// `step` decides the current step, and `ending` the function's results.
  Choices records, step, ending;
  std::string body;
  std::set<unsigned> constants;
  unsigned nameCount = 0, kernelCount = 0, depth = 0;
};

/// `pattern` for each of `firsts`, with commas. `{0}` is from `firsts` and
/// `{1}` from `seconds`.
inline std::string list(const char *pattern, ArrayRef<std::string> firsts,
                        ArrayRef<std::string> seconds = {}) {
  SmallVector<std::string> entries;
  for (auto [index, first] : llvm::enumerate(firsts))
    entries.push_back(
        formatv(false, pattern, first, seconds.empty() ? "" : seconds[index]));
  return llvm::join(entries, ", ");
}

} // namespace weir::fuzz

#endif // WEIR_FUZZ_LINEWRITER_H
