// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: what leaves the function is not ready
module {
  util.func public @main(%arg0: index, %arg1: !stream.resource<transient>, %arg2: i1, %arg3: !stream.resource<transient>, %arg4: !stream.resource<transient>) -> !stream.resource<transient> attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.async.dispatch @kernels::@k8() : () -> !stream.resource<transient>{%c32}
    %1:2 = scf.while (%arg5 = %0, %arg6 = %c0) : (!stream.resource<transient>, index) -> (!stream.resource<transient>, index) {
      scf.condition(%arg2) %0, %arg6 : !stream.resource<transient>, index
    } do {
    ^bb0(%arg5: !stream.resource<transient>, %arg6: index):
      scf.yield %arg1, %arg0 : !stream.resource<transient>, index
    }
    %2 = stream.async.update %arg4, %arg3[%c16 to %c32] : !stream.resource<transient>{%c16} -> %arg3 as !stream.resource<transient>{%c32}
    %result, %result_timepoint = stream.timepoint.barrier %2 : !stream.resource<transient>{%c32} => !stream.timepoint
    util.return %result : !stream.resource<transient>
  }
}
