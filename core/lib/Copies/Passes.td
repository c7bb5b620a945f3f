include "mlir/Pass/PassBase.td"

def PlaceCopiesPass : Pass<"iree-stream-materialize-copy-on-write"> {
  let summary = "Copies what a write in place would take from a later reader";
  let dependentDialects = ["stream::StreamDialect"];
}

def ElideCopiesPass : Pass<"iree-stream-elide-async-copies"> {
  let summary = "Removes the clones and slices that no write makes necessary";
  let dependentDialects = ["stream::StreamDialect", "arith::ArithDialect"];
}
