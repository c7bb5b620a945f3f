// Proves a cap on transient memory by a bound, or refutes it by a run.

#ifndef WEIR_MEMORYCAP_H
#define WEIR_MEMORYCAP_H

#include "Support/MLIR.h"
#include "weir/Verify.h"

namespace weir {

/// Adds to `report` whether `after` keeps to the cap of `options`. A private
/// function that is called counts as a part of its callers. Fails if `after` is
/// invalid in a way that `report` does not have.
LogicalResult checkMemoryCap(ModuleOp before, ModuleOp after,
                             const VerifyOptions &options, Report &report);

} // namespace weir

#endif // WEIR_MEMORYCAP_H
