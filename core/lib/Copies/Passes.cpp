#include "weir/Copies/Passes.h"
#include "Copies/Elision.h"
#include "Copies/Placement.h"
#include "Dialect/Stream/Stream.h"
#include "Support/SimplePass.h"

namespace weir {

/// Gives `transform` a function alone, or the functions of one module together.
static LogicalResult
forEachScope(Operation *root,
             function_ref<LogicalResult(const Scope &)> transform) {
  if (auto function = dyn_cast<FunctionOpInterface>(root))
    return function.isExternal() ? success() : transform(Scope(function));
  auto module = dyn_cast<ModuleOp>(root);
  if (!module)
    return success();
  for (ModuleOp nested : module.getOps<ModuleOp>())
    if (failed(forEachScope(nested, transform)))
      return failure();
  return transform(Scope(module));
}

namespace {
struct PlaceCopiesPass
    : SimplePass<PlaceCopiesPass, void, stream::StreamDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlaceCopiesPass)
  static constexpr StringLiteral
      kFlag = "iree-stream-materialize-copy-on-write",
      kDescription =
          "Copies what a write in place would take from a later reader";

  LogicalResult transform(Operation *root) {
    return forEachScope(root, placeCopies);
  }
};

struct ElideCopiesPass
    : SimplePass<ElideCopiesPass, void, stream::StreamDialect,
                 arith::ArithDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ElideCopiesPass)
  static constexpr StringLiteral
      kFlag = "iree-stream-elide-async-copies",
      kDescription =
          "Removes the clones and slices that no write makes necessary";

  LogicalResult transform(Operation *root) {
    return forEachScope(root, [](const Scope &scope) {
      elideCopies(scope);
      return success();
    });
  }
};
} // namespace

std::unique_ptr<Pass> createPlaceCopiesPass() {
  return std::make_unique<PlaceCopiesPass>();
}

std::unique_ptr<Pass> createElideCopiesPass() {
  return std::make_unique<ElideCopiesPass>();
}

void registerCopyPasses() {
  registerPass(createPlaceCopiesPass);
  registerPass(createElideCopiesPass);
}

} // namespace weir
