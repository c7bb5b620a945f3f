// Faults to put into right schedules, so that the checker itself is tested.

#ifndef WEIR_FUZZ_INJECTION_H
#define WEIR_FUZZ_INJECTION_H

#include "Generate/Choices.h"

namespace weir::fuzz {

struct Injection {
  StringLiteral name;
  /// Changes `op` or its surroundings. False, with no change, if it does not
  /// fit.
  bool (*apply)(Operation *op, Choices &choices);
};

ArrayRef<Injection> getInjections();

/// A copy of `module` with the fault at some op. Null if no op gives valid IR.
/// The result may still be right: only a run can tell.
OwningOpRef<ModuleOp> inject(ModuleOp module, const Injection &injection,
                             uint64_t seed);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_INJECTION_H
