// weir-regression: 1
// target: checker
// compiler: weir
// fault: A clone that nothing uses may run on any queue of its device.
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.global private mutable @g0 : !stream.resource<transient>
  util.global private mutable @g1 : !stream.resource<transient>
  util.global private mutable @count : i32
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !util.buffer, %arg11: i64, %arg12: !stream.test.fence, %arg13: !stream.test.fence) -> (!stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %2 = stream.timepoint.await %1 => %arg0 : !stream.resource<transient>{%c32}
    %3:2 = scf.if %arg4 -> (!stream.resource<transient>, !stream.resource<transient>) {
      %result, %result_timepoint = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%0} => !stream.timepoint
      %5 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%0}
      %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
      %6 = util.call @launch(%2, %arg7, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
      %7 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
      %8 = stream.timepoint.await %7 => %6 : !stream.resource<transient>{%c32}
      %9 = stream.async.dispatch on(#hal.device.affinity<@device0, [1]>) @kernels::@k0(%5[%c0 to %0 for %0], %8[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
      scf.yield %9, %2 : !stream.resource<transient>, !stream.resource<transient>
    } else {
      %5 = stream.async.barrier on(#hal.device.affinity<@device0>) %2 : !stream.resource<transient>{%c32}
      %6 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k1(%5[%c0 to %c32 for %c32], %arg1[%c0 to %0 for %0], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%0}, i32) -> %5{%c32}
      %count = util.global.load @count : i32
      %7 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k2(%arg1[%c0 to %0 for %0]) : (!stream.resource<transient>{%0}) -> !stream.resource<transient>{%c16}
      %8 = stream.async.clone on(#hal.device.affinity<@device0, [0]>) %arg1 : !stream.resource<transient>{%0} -> !stream.resource<transient>{%0}
      %9 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k3(%7[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> %7{%c16}
      scf.yield %9, %6 : !stream.resource<transient>, !stream.resource<transient>
    }
    %4 = stream.async.dispatch on(#hal.device.affinity<@device0, [0]>) @kernels::@k4(%3#0[%c0 to %c16 for %c16], %3#1[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> %3#0{%c16}
    util.return %4, %arg3 : !stream.resource<transient>, i32
  }
}

