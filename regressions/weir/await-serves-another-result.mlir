// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: what leaves the function is not ready
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: i1, %arg2: !hal.fence, %arg3: index, %arg4: !stream.resource<transient>) -> !stream.resource<transient> {
    %c0 = arith.constant 0 : index
    %0 = stream.async.dispatch @kernels::@k4() : () -> !stream.resource<transient>{%arg3}
    %1 = arith.select %arg1, %0, %0 : !stream.resource<transient>
    %2 = stream.async.update %arg4, %arg0[%c0 to %arg3] : !stream.resource<transient>{%arg3} -> %arg0 as !stream.resource<transient>{%arg3}
    %result, %result_timepoint = stream.timepoint.barrier %2 : !stream.resource<transient>{%arg3} => !stream.timepoint
    %result_0, %result_timepoint_1 = stream.timepoint.barrier %1 : !stream.resource<transient>{%arg3} => !stream.timepoint
    %3 = stream.timepoint.join max(%result_timepoint_1) => !stream.timepoint
    stream.timepoint.chain_external %3 => (%arg2 : !hal.fence)
    util.return %result : !stream.resource<transient>
  }
}
