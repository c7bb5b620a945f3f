#include "weir/Copies/Passes.h"
#include "Copies/Elision.h"
#include "Copies/Placement.h"
#include "Dialect/Stream/Stream.h"

#include "mlir/Pass/Pass.h"

namespace weir {

#define GEN_PASS_DECL
#define GEN_PASS_DEF_PLACECOPIESPASS
#define GEN_PASS_DEF_ELIDECOPIESPASS
#include "Copies/Passes.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "Copies/Passes.h.inc"
} // namespace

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
struct PlaceCopiesPass : impl::PlaceCopiesPassBase<PlaceCopiesPass> {
  void runOnOperation() override {
    if (failed(forEachScope(getOperation(), placeCopies)))
      signalPassFailure();
  }
};

struct ElideCopiesPass : impl::ElideCopiesPassBase<ElideCopiesPass> {
  void runOnOperation() override {
    (void)forEachScope(getOperation(), [](const Scope &scope) {
      elideCopies(scope);
      return success();
    });
  }
};
} // namespace

void registerCopyPasses() { registerPasses(); }

} // namespace weir
