// The passes of the user's IREE. It has no list of them, so they are learnt
// from the dumps of a tiny module.

#ifndef WEIR_DRIVER_RECIPE_H
#define WEIR_DRIVER_RECIPE_H

#include "Driver/Call.h"

#include <set>

namespace weir::driver {

constexpr StringLiteral kPropagateTimepoints =
                            "iree-stream-propagate-timepoints",
                        kFlattenFills = "weir-flatten-fills",
                        kOrderSlices = "weir-order-slices",
                        kDumpStatistics = "iree-stream-dump-statistics";

/// A pass, or a phase of iree-compile that has not been taken apart.
struct Stage {
  enum Kind : uint8_t {
    Phase,
    OnModule,
    OnFunctions,
    OnKernels,
    /// The end of a round, which is repeated until the module settles. IREE's
    /// own pass for that runs nothing when it is built from text.
    Repeat
  };
  enum Tool : uint8_t { IreeCompile, IreeOpt, WeirOpt, Scheduler };

  /// Whether the compile is right without it. One that Weir has never heard of
  /// is taken to be needed.
  bool isOptional() const;
  /// Whether a step of `pass` can be a part of it.
  bool mayRun(StringRef pass) const;
  Tool getTool() const;

  Kind kind;
  std::string name;
  /// With their braces.
  std::string options;
  /// The op that a pass on kernels runs on.
  std::string anchor;
  /// What is repeated.
  std::vector<Stage> round;
  /// Its place among the passes of the Stream phase.
  unsigned position = 0;
  /// Whether the phases after Stream would do what it does anyway.
  bool isRepeatedLater = false;
};

using Stages = std::vector<Stage>;

/// The flag that makes an opt tool run `stages`.
std::string spellPipeline(ArrayRef<Stage> stages);

/// The phases after `from`, up to `flow`.
Stages listEarlyPhases(StringRef from);
StringRef getPhaseBefore(StringRef phase);

struct Recipe {
  /// The passes before the Stream phase that are checked.
  std::set<std::string> checkedEarly;
  /// Those that give a module its devices, if it has none yet.
  Stages devices;
  Stages stream;
};

llvm::Expected<Recipe> learnRecipe(const Call &call);
llvm::Expected<Stages> learnPhase(const Call &call, StringRef phase);

} // namespace weir::driver

#endif // WEIR_DRIVER_RECIPE_H
