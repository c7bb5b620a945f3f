include "mlir/Pass/PassBase.td"

def ForUtilsPass : Pass<"test-scf-for-utils"> {
  let summary = "Marks each scf.for with its trip count";
  let dependentDialects = ["arith::ArithDialect"];
  let options = [
    Option<"addsYields", "test-replace-with-new-yields", "bool", "false",
           "Rebuild each loop with twice the iter_args">
  ];
}

def IfUtilsPass : Pass<"test-scf-if-utils", "ModuleOp"> {
  let summary = "Outlines the branches of each scf.if";
  let dependentDialects = ["func::FuncDialect"];
}

def PipeliningPass : Pass<"test-scf-pipelining"> {
  let summary = "Software-pipelines the loops that are marked for it";
  let dependentDialects = ["arith::ArithDialect", "ub::UBDialect"];
  let options = [
    Option<"annotates", "annotate", "bool", "false",
           "Mark each copy of an op with its part and iteration">,
    Option<"keepsEpilogue", "no-epilogue-peeling", "bool", "false",
           "Predicate the kernel instead of writing an epilogue">
  ];
}

def SplitPass : Pass<"test-split-for-op-at-point"> {
  let summary = "Splits the loops that are marked with a point";
  let dependentDialects = ["arith::ArithDialect"];
}
