#ifndef WEIR_SUPPORT_RESOURCES_H
#define WEIR_SUPPORT_RESOURCES_H

#include "Support/MLIR.h"

#include "llvm/Support/SourceMgr.h"

namespace weir {

/// MLIR renames a `dense_resource` whose key an earlier parse has used, so the
/// same constant would differ between two dumps. This gives those of `module`,
/// which was parsed from `sources`, their keys back, unless their bytes differ.
void shareResources(ModuleOp module, const llvm::SourceMgr &sources);

} // namespace weir

#endif // WEIR_SUPPORT_RESOURCES_H
