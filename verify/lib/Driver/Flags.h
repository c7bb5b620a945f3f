// The flags of iree-compile, each spelt as `--name` or `--name=value`.

#ifndef WEIR_DRIVER_FLAGS_H
#define WEIR_DRIVER_FLAGS_H

#include "Pipeline/Launch.h"

namespace weir::driver {

constexpr StringLiteral kStatistics = "--iree-scheduling-dump-statistics";
constexpr StringLiteral kPhaseDumps = "--dump-compilation-phases-to";
/// How IR is printed, and what is told of the passes.
constexpr StringLiteral kOfPrinting[] = {"--mlir-print", "--mlir-elide",
                                         "--mlir-pretty", "--mlir-use-nameloc"},
                        kOfReports[] = {"--mlir-print-ir", "--mlir-timing",
                                        "--mlir-pass-stat", "--mlir-output"};

struct Flags : Words {
  /// Those that start with one of `prefixes`, and the others.
  Flags only(ArrayRef<StringLiteral> prefixes) const;
  Flags without(ArrayRef<StringLiteral> prefixes) const;
  /// The last use of a flag counts, and a bare flag is "true".
  std::string get(StringRef name, StringRef otherwise = "") const;
  bool isOn(StringRef name) const;
  /// Removes the flag, and gives what `get` gave.
  std::string take(StringRef name, StringRef otherwise);
  /// Those that say what is compiled, and not what is told of it.
  Flags getCompiling() const;
};

struct Arguments {
  std::string input = "-";
  Flags flags;
};

/// Tells the input from the flags, as `compiler` does.
llvm::Expected<Arguments> splitArguments(ArrayRef<std::string> words,
                                         const std::string &compiler);

/// The flags that `tool` has, each with whether it needs a value.
llvm::StringMap<bool> listFlags(const std::string &tool);

} // namespace weir::driver

#endif // WEIR_DRIVER_FLAGS_H
