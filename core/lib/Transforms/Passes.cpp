#include "weir/Transforms/Passes.h"
#include "Dialect/Util/Util.h"
#include "Transforms/FlatFills.h"
#include "Transforms/LoopPasses.h"
#include "Transforms/Memoize.h"
#include "Transforms/SliceOrder.h"

#include "mlir/Pass/Pass.h"

namespace weir {

#define GEN_PASS_DECL
#define GEN_PASS_DEF_OUTLINEMEMOIZEREGIONSPASS
#define GEN_PASS_DEF_FLATTENFILLSPASS
#define GEN_PASS_DEF_ORDERSLICESPASS
#include "Transforms/Passes.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "Transforms/Passes.h.inc"
} // namespace

namespace {
struct OutlineMemoizeRegionsPass
    : impl::OutlineMemoizeRegionsPassBase<OutlineMemoizeRegionsPass> {
  void runOnOperation() override {
    getOperation().walk([](ModuleOp module) {
      outlineMemoizeRegions(module, planMemoizeRegions(module));
    });
  }
};

struct FlattenFillsPass : impl::FlattenFillsPassBase<FlattenFillsPass> {
  void runOnOperation() override { flattenFills(getOperation()); }
};

struct OrderSlicesPass : impl::OrderSlicesPassBase<OrderSlicesPass> {
  void runOnOperation() override { orderSlices(getOperation()); }
};
} // namespace

void registerRegionPasses() {
  registerPasses();
  registerLoopPasses();
}

} // namespace weir
