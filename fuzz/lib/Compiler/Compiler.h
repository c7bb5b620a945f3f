// The compiler under test: our passes, or an opt tool in a process of its own.

#ifndef WEIR_FUZZ_COMPILER_H
#define WEIR_FUZZ_COMPILER_H

#include "Compiler/Failure.h"
#include "Pipeline/Stages.h"

namespace weir::fuzz {

/// Why a tool did not put a program to the test. This is no fault of the tool.
struct Refusal {
  /// Whether no program would fare better, as with a wrong flag or a full disk.
  bool isWrongCall = false;
  /// Quotes the tool.
  std::string message;
};

struct Compilation {
  /// It may break dominance. Null if there is a failure or a refusal.
  OwningOpRef<ModuleOp> module;
  Result failure;
  std::optional<Refusal> refusal;
};

struct Compiler {
  /// The path of an opt tool. Empty for our own passes.
  std::string tool;
  /// If not empty, the passes to run in place of the target's.
  std::string pipeline;
  /// After this long, the tool is cut off.
  double seconds = 10;
  /// For the `pass` target: the one under test.
  std::string pass;
  /// For reports. A campaign asks for it at its start.
  std::string version;

  /// Whether it is IREE with Weir's passes and checks.
  bool isDriver() const { return getName() == "iree-compile-with-weir"; }
  bool isOurs() const { return tool.empty(); }
  /// "weir", or the file name of the tool.
  std::string getName() const;
  /// The target that is meant where none is named.
  StringRef getUsualTarget() const;
  bool isDefault() const { return isOurs() && pipeline.empty(); }
  /// Makes `tool` an absolute path, and sees that the passes can be run at all.
  llvm::Error prepare();

  /// Runs `passes` on a copy of `module`. `script` is a module of the transform
  /// dialect, for them to find beside the program.
  Compilation run(ModuleOp module, StringRef passes,
                  StringRef script = "") const;
};

/// Null, with no message, for what is not a valid program within the limits.
/// Its locations name the file that a finding keeps it in.
OwningOpRef<ModuleOp> parseQuietly(MLIRContext &context, StringRef text);

std::string print(ModuleOp module, bool isGeneric = false);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_COMPILER_H
