include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class MotionOp<string mnemonic> : Op<Transform_Dialect, mnemonic,
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>, DeclareOpInterfaceMethods<TransformOpInterface>]> {
  let cppNamespace = "::weir::motion";
}

def MoveOperandDependenciesOp : MotionOp<"test.move_operand_deps"> {
  let summary = "Moves all that an op depends on before another, or remarks why it cannot.";
  let arguments = (ins TransformHandleTypeInterface:$op, TransformHandleTypeInterface:$point);
  let assemblyFormat = "$op `before` $point attr-dict `:` type($op) `,` type($point)";
}

def MoveValueDefinitionsOp : MotionOp<"test.move_value_defns"> {
  let summary = "Moves the definitions of values before an op, or remarks why it cannot.";
  let arguments = (ins Variadic<TransformValueHandleTypeInterface>:$values, TransformHandleTypeInterface:$point);
  let assemblyFormat = "$values `before` $point attr-dict `:` `(` type($values) `)` `` `,` type($point)";
}
