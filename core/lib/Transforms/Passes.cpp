#include "weir/Transforms/Passes.h"
#include "Dialect/Util/Util.h"
#include "Support/SimplePass.h"
#include "Transforms/FlatFills.h"
#include "Transforms/LoopPasses.h"
#include "Transforms/Memoize.h"
#include "Transforms/SliceOrder.h"

namespace weir {

namespace {
struct OutlineMemoizeRegionsPass
    : SimplePass<OutlineMemoizeRegionsPass, ModuleOp, arith::ArithDialect,
                 scf::SCFDialect, util::UtilDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OutlineMemoizeRegionsPass)
  static constexpr StringLiteral
      kFlag = "iree-hal-outline-memoize-regions",
      kDescription =
          "Outlines memoize regions, and runs them once a device where it can";

  LogicalResult transform(ModuleOp root) {
    root.walk([](ModuleOp module) {
      outlineMemoizeRegions(module, planMemoizeRegions(module));
    });
    return success();
  }
};

struct FlattenFillsPass
    : SimplePass<FlattenFillsPass, void, arith::ArithDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FlattenFillsPass)
  static constexpr StringLiteral
      kFlag = "weir-flatten-fills",
      kDescription = "Gives contiguous fills of tensors one axis";

  LogicalResult transform(Operation *root) {
    flattenFills(root);
    return success();
  }
};

struct OrderSlicesPass : SimplePass<OrderSlicesPass, void> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OrderSlicesPass)
  static constexpr StringLiteral
      kFlag = "weir-order-slices",
      kDescription = "Lists the slices of packs so that their layout is short";

  LogicalResult transform(Operation *root) {
    orderSlices(root);
    return success();
  }
};
} // namespace

std::unique_ptr<Pass> createOutlineMemoizeRegionsPass() {
  return std::make_unique<OutlineMemoizeRegionsPass>();
}

void registerRegionPasses() {
  registerPass(createOutlineMemoizeRegionsPass);
  PassRegistration<FlattenFillsPass>();
  PassRegistration<OrderSlicesPass>();
  registerLoopPasses();
}

} // namespace weir
