// What is fuzzed. Each target takes a program as text, and has an oracle.

#ifndef WEIR_FUZZ_TARGETS_H
#define WEIR_FUZZ_TARGETS_H

#include "Generator.h"
#include "weir/Verify.h"

namespace weir::fuzz {

struct Failure {
  /// A kind of fault, or crash, error or timeout.
  std::string kind;
  /// What failures with the same cause have in common.
  std::string cause;
  std::string message;
};

/// Gets each module that a target makes, to guide the fuzzer by its shape.
using Observer = function_ref<void(ModuleOp)>;

struct Target {
  StringLiteral name, description;
  /// The programs that suit it.
  Profile profile;
  /// Whether its inputs are mutated as text, and so are mostly not valid.
  bool mutatesText;
  /// A text that is not a valid program is no failure.
  std::optional<Failure> (*run)(MLIRContext &context, StringRef text,
                                Observer observe);
};

ArrayRef<Target> getTargets();
const Target *findTarget(StringRef name);

/// A copy of `module` as our passes schedule it. Null if they fail.
OwningOpRef<ModuleOp> schedule(ModuleOp module);

/// The first fault that the simulator shows in `seeds` runs of each function.
std::optional<Failure> simulate(ModuleOp before, ModuleOp after,
                                unsigned seeds);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TARGETS_H
