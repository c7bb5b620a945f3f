// Programs that differ from another in one place. The changes are those that
// any MLIR op allows, and none is chosen for a fault that it would cause.

#ifndef WEIR_FUZZ_MUTANTS_H
#define WEIR_FUZZ_MUTANTS_H

#include "Support/MLIR.h"

namespace weir::fuzz {

struct Mutant {
  /// Valid, and read from its own text.
  OwningOpRef<ModuleOp> module;
  /// The name of the op that is changed.
  std::string op;
  /// The name of an operand or attribute, or `result type`, `argument type`,
  /// `deleted`, `repeated` or `moved`.
  std::string change;
  /// Where the op was in the original.
  Location location;
};

/// Nothing if many tries give no valid program other than `original`.
std::optional<Mutant> makeMutant(ModuleOp original, uint64_t seed);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_MUTANTS_H
