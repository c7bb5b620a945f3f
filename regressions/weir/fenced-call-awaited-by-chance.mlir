// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: what leaves the function is not ready
module {
  util.global private mutable @g0 : !stream.resource<transient>
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !util.buffer, %arg10: i64, %arg11: !stream.resource<transient>, %arg12: !stream.resource<transient>, %arg13: !stream.resource<transient>, %arg14: !stream.resource<transient>, %arg15: !stream.resource<transient>, %arg16: !stream.resource<transient>, %arg17: index, %arg18: !stream.resource<transient>, %arg19: !stream.timepoint, %arg20: !stream.resource<transient>, %arg21: !stream.timepoint, %arg22: !stream.resource<transient>, %arg23: !stream.resource<transient>, %arg24: !stream.resource<transient>, %arg25: !hal.fence) -> (!stream.resource<transient>, !stream.timepoint) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = util.call @launch(%arg16, %arg7, %arg25) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %1 = stream.timepoint.import %arg25 : (!hal.fence) => !stream.timepoint
    %2 = stream.timepoint.await %1 => %0 : !stream.resource<transient>{%arg17}
    %3 = scf.for %arg26 = %c0 to %arg2 step %c1 iter_args(%arg27 = %2) -> (!stream.resource<transient>) {
      %4 = stream.async.dispatch @kernels::@k5(%arg27[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg17}) -> !stream.resource<transient>{%c32}
      util.global.store %4, @g0 : !stream.resource<transient>
      scf.yield %arg27 : !stream.resource<transient>
    }
    %result, %result_timepoint = stream.timepoint.barrier %3 : !stream.resource<transient>{%arg17} => !stream.timepoint
    util.return %result, %result_timepoint : !stream.resource<transient>, !stream.timepoint
  }
}
