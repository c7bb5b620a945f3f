include "mlir/Pass/PassBase.td"

def OutlineMemoizeRegionsPass : Pass<"iree-hal-outline-memoize-regions", "ModuleOp"> {
  let summary = "Outlines memoize regions, and runs them once a device where it can";
  let dependentDialects = ["arith::ArithDialect", "scf::SCFDialect", "util::UtilDialect"];
}

def FlattenFillsPass : Pass<"weir-flatten-fills"> {
  let summary = "Gives contiguous fills of tensors one axis";
  let dependentDialects = ["arith::ArithDialect"];
}

def OrderSlicesPass : Pass<"weir-order-slices"> {
  let summary = "Lists the slices of packs so that their layout is short";
}
