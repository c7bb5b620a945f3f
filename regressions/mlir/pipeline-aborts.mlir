// weir-regression: 1
// target: loops
// compiler: mlir-opt-22
// fault: crash: pipeline: signal
module attributes {weir.variant = "pipeline"} {
  func.func @main(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32) -> i32 {
    %c-2147483647_i32 = arith.constant -2147483647 : i32
    %c-2147483646_i32 = arith.constant -2147483646 : i32
    %c1_i32 = arith.constant 1 : i32
    %0:2 = scf.for %arg4 = %c-2147483647_i32 to %c-2147483646_i32 step %c1_i32 iter_args(%arg5 = %arg0, %arg6 = %arg0) -> (i32, i32)  : i32 {
      %2 = arith.bitcast %arg4 {__test_pipelining_op_order__ = 1 : i64, __test_pipelining_stage__ = 0 : i64} : i32 to i32
      %3 = arith.xori %2, %2 {__test_pipelining_op_order__ = 0 : i64, __test_pipelining_stage__ = 2 : i64} : i32
      scf.yield %arg3, %arg2 : i32, i32
    } {__test_pipelining_loop__}
    %1 = arith.xori %0#0, %arg1 : i32
    return %1 : i32
  }
}
