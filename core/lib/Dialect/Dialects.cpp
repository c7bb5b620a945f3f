#include "weir/Dialects.h"
#include "Dialect/Stream/Stream.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace weir {

// The dialects of kernel bodies stay unregistered on purpose. IREE follows a
// newer MLIR, and only an unregistered op keeps properties that ours lacks.
void registerDialects(DialectRegistry &registry) {
  registry.insert<stream::StreamDialect, util::UtilDialect, hal::HALDialect,
                  affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, complex::ComplexDialect,
                  func::FuncDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, ub::UBDialect>();
  // The checker lifts blocks to regions, also in the middle of a pipeline,
  // where no dialect may be loaded.
  registry.addExtension(+[](MLIRContext *context, cf::ControlFlowDialect *) {
    context->loadDialect<scf::SCFDialect, ub::UBDialect>();
  });
}

} // namespace weir
