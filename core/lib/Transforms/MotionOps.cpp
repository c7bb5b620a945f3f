// The transform ops that drive code motion.

#include "Support/MLIR.h"
#include "weir/Transforms/CodeMotion.h"
#include "weir/Transforms/Passes.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "Transforms/MotionOps.h.inc"
#define GET_OP_CLASSES
#include "Transforms/MotionOps.cpp.inc"

namespace mlir::linalg {
// Its header would bring in all of linalg, for the sake of
// `transform.structured.match`.
void registerTransformDialectExtension(DialectRegistry &registry);
} // namespace mlir::linalg

namespace weir::motion {

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

static Operation *getOnlyOp(transform::TransformState &state, Value handle) {
  auto ops = state.getPayloadOps(handle);
  return llvm::hasSingleElement(ops) ? *ops.begin() : nullptr;
}

static DiagnosedSilenceableFailure remarkOnRefusal(Operation *op,
                                                   llvm::Error refusal) {
  if (refusal)
    emitRemark(op->getLoc(), llvm::toString(std::move(refusal)));
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
MoveOperandDependenciesOp::apply(transform::TransformRewriter &rewriter,
                                 transform::TransformResults &,
                                 transform::TransformState &state) {
  Operation *op = getOnlyOp(state, getOp()),
            *point = getOnlyOp(state, getPoint());
  if (!op || !point)
    return emitSilenceableError()
           << "each handle must stand for exactly one op";
  return remarkOnRefusal(*this, moveDependenciesBefore(rewriter, op, point));
}

DiagnosedSilenceableFailure
MoveValueDefinitionsOp::apply(transform::TransformRewriter &rewriter,
                              transform::TransformResults &,
                              transform::TransformState &state) {
  Operation *point = getOnlyOp(state, getPoint());
  if (!point)
    return emitSilenceableError()
           << "the insertion point must be exactly one op";
  SmallVector<Value> values;
  for (Value handle : getValues())
    llvm::append_range(values, state.getPayloadValues(handle));
  return remarkOnRefusal(*this, moveDefinitionsBefore(rewriter, values, point));
}

void MoveOperandDependenciesOp::getEffects(Effects &effects) {
  transform::onlyReadsHandle((*this)->getOpOperands(), effects);
  transform::modifiesPayload(effects);
}

void MoveValueDefinitionsOp::getEffects(Effects &effects) {
  transform::onlyReadsHandle((*this)->getOpOperands(), effects);
  transform::modifiesPayload(effects);
}

namespace {
struct Extension : transform::TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)
  void init() {
    registerTransformOps<MoveOperandDependenciesOp, MoveValueDefinitionsOp>();
  }
};
} // namespace

} // namespace weir::motion

void weir::registerMotionTransformOps(DialectRegistry &registry) {
  registry.insert<transform::TransformDialect>();
  registry.addExtensions<motion::Extension>();
  linalg::registerTransformDialectExtension(registry);
}
