// expect: refuted effect
module {
  util.global private mutable @g0 : !stream.resource<transient>
  util.global private mutable @g1 : !stream.resource<transient>
  util.global private mutable @count : !stream.resource<transient>
  util.func private @observe(%arg0: !stream.resource<transient>, %arg1: i32) -> i32
  util.func private @mutate(%arg0: !stream.resource<transient>) -> %arg0
  util.func private @step(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index) -> %arg0 {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %0 = stream.async.dispatch @kernels::@step(%arg0[%c0 to %arg2 for %arg2], %arg1[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg2}, !stream.resource<transient>{%c16}) -> %arg0{%arg2}
    util.return %0 : !stream.resource<transient>
  }
  stream.async.func private @derive(%arg0: !stream.resource<transient>, %arg1: i32) -> !stream.resource<transient>
  stream.async.func private @rewrite(%arg0: !stream.resource<transient>, %arg1: i32) -> %arg0
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !util.buffer, %arg11: i64, %arg12: !stream.test.fence, %arg13: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %2 = util.call @step(%1, %arg1, %c32) : (!stream.resource<transient>, !stream.resource<transient>, index) -> %1
    %3 = stream.async.call @rewrite(%2[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %2{%c32}
    %4:3 = scf.while (%arg14 = %3, %arg15 = %3, %arg16 = %c0) : (!stream.resource<transient>, !stream.resource<transient>, index) -> (!stream.resource<transient>, !stream.resource<transient>, index) {
      %8 = stream.async.clone %arg14 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %9 = stream.async.dispatch @kernels::@k0(%8[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %8{%c32}
      %cst = stream.async.constant : !stream.resource<transient>{%c32} = dense<0> : tensor<32xi8>
      %10 = stream.async.clone %arg15 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %11 = arith.cmpi slt, %arg16, %arg2 : index
      %12 = arith.andi %11, %arg5 : i1
      scf.condition(%12) %cst, %10, %arg16 : !stream.resource<transient>, !stream.resource<transient>, index
    } do {
    ^bb0(%arg14: !stream.resource<transient>, %arg15: !stream.resource<transient>, %arg16: index):
      %8 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c32}
      %g1 = util.global.load @g1 : !stream.resource<transient>
      %result, %result_timepoint = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%c16} => !stream.timepoint
      %9 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%c16}
      %10 = arith.addi %arg16, %c1 : index
      scf.yield %arg14, %8, %10 : !stream.resource<transient>, !stream.resource<transient>, index
    }
    %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %5 = util.call @launch(%3, %arg7, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %6 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
    %7 = stream.timepoint.await %6 => %5 : !stream.resource<transient>{%c32}
    util.return %7, %4#1, %4#0, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
