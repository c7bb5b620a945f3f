// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: what leaves the function is not ready
module {
  util.func public @main(%arg0: i32, %arg1: !stream.timepoint, %arg2: index, %arg3: !stream.resource<transient>) -> (!stream.resource<transient>, !stream.timepoint) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %0 = stream.async.splat await(%arg1) %arg0 : i32 -> !stream.resource<transient>{%arg2}
    %1 = stream.async.dispatch @kernels::@k1() : () -> !stream.resource<transient>{%c16}
    %2 = scf.for %arg4 = %c0 to %c0 step %c1 iter_args(%arg5 = %0) -> (!stream.resource<transient>) {
      scf.yield %arg3 : !stream.resource<transient>
    }
    %result, %result_timepoint = stream.timepoint.barrier %1 : !stream.resource<transient>{%c16} => !stream.timepoint
    util.return %result, %result_timepoint : !stream.resource<transient>, !stream.timepoint
  }
}
