#ifndef WEIR_TRANSFORMS_LOOPPASSES_H
#define WEIR_TRANSFORMS_LOOPPASSES_H

namespace weir {

/// The passes that drive the scf utilities, under the flags of MLIR's test
/// passes.
void registerLoopPasses();

} // namespace weir

#endif // WEIR_TRANSFORMS_LOOPPASSES_H
