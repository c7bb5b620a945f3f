// expect: refuted placement
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.global private @device3 : !hal.device
  util.global private @device4 : !hal.device
  util.global private @device5 : !hal.device
  util.global private @device6 : !hal.device
  util.global private @device7 : !hal.device
  util.func private @observe(%arg0: !stream.resource<transient>, %arg1: i32) -> i32
  util.func private @mutate(%arg0: !stream.resource<transient>) -> %arg0
  util.func private @step(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index) -> %arg0 {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %results, %result_timepoint = stream.async.execute with(%arg0 as %arg3: !stream.resource<transient>{%arg2}, %arg1 as %arg4: !stream.resource<transient>{%c16}) -> %arg0{%arg2} {
      %1 = stream.async.dispatch @kernels::@step(%arg3[%c0 to %arg2 for %arg2], %arg4[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg2}, !stream.resource<transient>{%c16}) -> %arg3{%arg2}
      stream.yield %1 : !stream.resource<transient>{%arg2}
    } => !stream.timepoint
    %0 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%arg2}
    util.return %0 : !stream.resource<transient>
  }
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !util.buffer, %arg11: i64) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %2 = stream.timepoint.await %1 => %arg0 : !stream.resource<transient>{%c32}
    %results, %result_timepoint = stream.async.execute on(#hal.device.affinity<@device5>) await(%1) => with(%arg0 as %arg12: !stream.resource<transient>{%c32}, %arg1 as %arg13: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c16} {
      %39 = stream.async.dispatch @kernels::@k0(%arg12[%c4 to %c12 for %c8], %arg13[%c0 to %0 for %0]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c16}
      stream.yield %39 : !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %3 = stream.timepoint.join max(%result_timepoint, %1) => !stream.timepoint
    %4 = stream.timepoint.export %3 => (!hal.fence)
    %5 = hal.fence.join at([%arg7, %4]) flags("None") -> !hal.fence
    %6 = util.call @launch(%results, %5, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %results_0, %result_timepoint_1 = stream.async.execute on(#hal.device.affinity<@device5>) await(%1) => with(%arg1 as %arg12: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%0} {
      %39 = stream.async.transfer %arg12 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device6>) -> to(#hal.device.affinity<@device6>) !stream.resource<transient>{%0}
      stream.yield %39 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %7 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
    %result, %result_timepoint_2 = stream.async.parameter.read await(%7) %arg10[%arg11] -> %6[%c4 to %c12 for %c8] : !stream.resource<transient>{%c16} => !stream.timepoint
    %8 = stream.timepoint.await %result_timepoint_2 => %result : !stream.resource<transient>{%c16}
    %results_3:2, %result_timepoint_4 = stream.async.execute on(#hal.device.affinity<@device1>) await(%result_timepoint_2) => with(%result as %arg12: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) {
      %39 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c16}
      %40 = stream.async.dispatch @kernels::@k1(%arg12[%c0 to %c4 for %c4], %39[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
      stream.yield %39, %40 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %9 = stream.timepoint.join max(%result_timepoint_1, %result_timepoint_4) => !stream.timepoint
    %results_5, %result_timepoint_6 = stream.async.execute on(#hal.device.affinity<@device6>) await(%9) => with(%results_0 as %arg12: !stream.resource<transient>{%0}, %results_3#1 as %arg13: !stream.resource<transient>{%c32}) -> %results_0{%0} {
      %39 = stream.async.fill %c7_i32, %arg12[%c0 to %c16 for %c16] : i32 -> %arg12 as !stream.resource<transient>{%0}
      %40 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %arg13[%c0 to %c16 for %c16], %39[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %39 as !stream.resource<transient>{%0}
      stream.yield %40 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %10 = stream.timepoint.await sync %result_timepoint_4 => %results_3#0 : !stream.resource<transient>{%c16}
    %11 = util.optimization_barrier %10 : !stream.resource<transient>
    %12 = stream.timepoint.await sync %result_timepoint_6 => %results_5 : !stream.resource<transient>{%0}
    %13 = util.optimization_barrier %12 : !stream.resource<transient>
    %14 = stream.timepoint.await sync %result_timepoint => %results : !stream.resource<transient>{%c16}
    %15 = util.optimization_barrier %14 : !stream.resource<transient>
    cf.br ^bb1(%2, %c0 : !stream.resource<transient>, index)
  ^bb1(%16: !stream.resource<transient>, %17: index):  // 2 preds: ^bb0, ^bb1
    %results_7, %result_timepoint_8 = stream.async.execute on(#hal.device.affinity<@device5>) with(%2 as %arg12: !stream.resource<transient>{%c32}, %arg1 as %arg13: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c32} {
      %39 = stream.async.clone %arg12 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %40 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %arg13[%c0 to %c16 for %c16], %39[%c0 to %c16 for %c16] : !stream.resource<transient>{%0} -> %39 as !stream.resource<transient>{%c32}
      %41 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %arg12[%c0 to %c16 for %c16], %40[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %40 as !stream.resource<transient>{%c32}
      stream.yield %41 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %fence_9 = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %18 = stream.timepoint.export %result_timepoint => (!hal.fence)
    %19 = hal.fence.join at([%arg7, %18]) flags("None") -> !hal.fence
    %20 = util.call @launch(%results, %19, %fence_9) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %21 = stream.timepoint.import %fence_9 : (!hal.fence) => !stream.timepoint
    %22 = stream.timepoint.await %21 => %20 : !stream.resource<transient>{%c16}
    %23 = stream.timepoint.await %result_timepoint_8 => %results_7 : !stream.resource<transient>{%c32}
    %24 = util.call @mutate(%23) : (!stream.resource<transient>) -> %23
    %25 = arith.addi %17, %c1 : index
    %26 = arith.cmpi slt, %25, %arg2 : index
    cf.cond_br %26, ^bb1(%16, %25 : !stream.resource<transient>, index), ^bb2(%16 : !stream.resource<transient>)
  ^bb2(%27: !stream.resource<transient>):  // pred: ^bb1
    %result_10, %result_timepoint_11 = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%0} => !stream.timepoint
    %results_12, %result_timepoint_13 = stream.async.execute on(#hal.device.affinity<@device0>) await(%result_timepoint_11) => with(%result_10 as %arg12: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%0} {
      %39 = stream.async.clone %arg12 : !stream.resource<transient>{%0} -> !stream.resource<transient>{%0}
      stream.yield %39 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %results_14:2, %result_timepoint_15 = stream.async.execute on(#hal.device.affinity<@device5>) await(%result_timepoint) => with(%8 as %arg12: !stream.resource<transient>{%c16}, %results as %arg13: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%0}, %8{%c16}) {
      %39 = stream.async.clone %arg12 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      %40 = stream.async.dispatch @kernels::@k2(%39[%c4 to %c12 for %c8], %arg3) : (!stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%0}
      %41 = stream.async.dispatch @kernels::@k3(%arg12[%c4 to %c12 for %c8]) : (!stream.resource<transient>{%c16}) -> %arg12{%c16}
      %42 = stream.async.dispatch @kernels::@k4(%40[%c0 to %0 for %0], %39[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%0}
      %43 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg9) %arg13[%c0 to %c16 for %c16], %41[%c0 to %c16 for %c16] : !stream.resource<transient>{%c16} -> %41 as !stream.resource<transient>{%c16}
      stream.yield %42, %43 : !stream.resource<transient>{%0}, !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %28 = stream.timepoint.join max(%result_timepoint_6, %result_timepoint, %result_timepoint_15) => !stream.timepoint
    %results_16:3, %result_timepoint_17 = stream.async.execute on(#hal.device.affinity<@device6>) await(%28) => with(%results_5 as %arg12: !stream.resource<transient>{%0}, %results as %arg13: !stream.resource<transient>{%c16}, %arg1 as %arg14: !stream.resource<transient>{%0}, %results_14#1 as %arg15: !stream.resource<transient>{%c16}, %results_3#0 as %arg16: !stream.resource<transient>{%c16}) -> (%results_5{%0}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}) {
      %39 = stream.async.dispatch @kernels::@k5(%arg12[%c0 to %0 for %0], %arg13[%c4 to %c12 for %c8], %c7_i32) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}, i32) -> %arg12{%0}
      %40 = stream.async.dispatch @kernels::@k6(%arg14[%c0 to %0 for %0], %arg15[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
      %41 = stream.async.clone %arg16 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      stream.yield %39, %40, %41 : !stream.resource<transient>{%0}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %fence_18 = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %29 = stream.timepoint.export %result_timepoint_17 => (!hal.fence)
    %30 = hal.fence.join at([%arg7, %29]) flags("None") -> !hal.fence
    %31 = util.call @launch(%results_16#1, %30, %fence_18) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %32 = stream.timepoint.import %fence_18 : (!hal.fence) => !stream.timepoint
    %33 = stream.timepoint.join max(%32, %result_timepoint_17) => !stream.timepoint
    %results_19:2, %result_timepoint_20 = stream.async.execute on(#hal.device.affinity<@device6>) await(%33) => with(%27 as %arg12: !stream.resource<transient>{%c32}, %31 as %arg13: !stream.resource<transient>{%c32}, %results_16#1 as %arg14: !stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}) {
      %39 = stream.async.clone %arg12 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %40 = stream.async.dispatch @kernels::@k7(%arg13[%c0 to %c32 for %c32], %arg14[%c12 to %c16 for %c4]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
      stream.yield %39, %40 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %34:2 = stream.timepoint.await %result_timepoint_20 => %results_19#0, %results_19#1 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}
    %35 = stream.timepoint.await %result_timepoint_17 => %results_16#2 : !stream.resource<transient>{%c16}
    %36 = stream.timepoint.await %result_timepoint_17 => %results_16#0 : !stream.resource<transient>{%0}
    %37 = stream.timepoint.await %result_timepoint_15 => %results_14#0 : !stream.resource<transient>{%0}
    %38 = stream.timepoint.await %result_timepoint_13 => %results_12 : !stream.resource<transient>{%0}
    util.return %34#1, %35, %36, %38, %37, %34#0, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
