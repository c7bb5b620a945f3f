// weir-regression: 1
// target: checker
// compiler: weir
// fault: A clone was moved to a device that had an equal copy, and that was once proved.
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
    %0 = stream.async.dispatch @kernels::@step(%arg0[%c0 to %arg2 for %arg2], %arg1[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg2}, !stream.resource<transient>{%c16}) -> %arg0{%arg2}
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
    %3 = stream.async.dispatch on(#hal.device.affinity<@device5>) @kernels::@k0(%2[%c4 to %c12 for %c8], %arg1[%c0 to %0 for %0]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c16}
    %fence = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %4 = util.call @launch(%3, %arg7, %fence) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %5 = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint
    %6 = stream.timepoint.await %5 => %4 : !stream.resource<transient>{%c16}
    %result, %result_timepoint = stream.async.parameter.read %arg10[%arg11] -> %6[%c4 to %c12 for %c8] : !stream.resource<transient>{%c16} => !stream.timepoint
    %7 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%c16}
    %8 = stream.async.transfer on(#hal.device.affinity<@device5>) %arg1 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device6>) -> to(#hal.device.affinity<@device6>) !stream.resource<transient>{%0}
    %9 = stream.async.fill on(#hal.device.affinity<@device6>) %c7_i32, %8[%c0 to %c16 for %c16] : i32 -> %8 as !stream.resource<transient>{%0}
    %10 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c16}
    %11 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k1(%7[%c0 to %c4 for %c4], %10[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
    %12 = stream.async.collective<all_reduce with sum : f32>[%c4] on(#hal.device.affinity<@device6>) channel(%arg9) %11[%c0 to %c16 for %c16], %9[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %9 as !stream.resource<transient>{%0}
    cf.br ^bb1(%2, %c0 : !stream.resource<transient>, index)
  ^bb1(%13: !stream.resource<transient>, %14: index):  // 2 preds: ^bb0, ^bb1
    %15 = stream.async.clone on(#hal.device.affinity<@device5>) %2 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %16 = stream.async.collective<all_reduce with sum : f32>[%c4] on(#hal.device.affinity<@device5>) channel(%arg9) %arg1[%c0 to %c16 for %c16], %15[%c0 to %c16 for %c16] : !stream.resource<transient>{%0} -> %15 as !stream.resource<transient>{%c32}
    %17 = stream.async.collective<all_reduce with sum : f32>[%c4] on(#hal.device.affinity<@device5>) channel(%arg9) %2[%c0 to %c16 for %c16], %16[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %16 as !stream.resource<transient>{%c32}
    %fence_0 = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %18 = util.call @launch(%3, %arg7, %fence_0) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %19 = stream.timepoint.import %fence_0 : (!hal.fence) => !stream.timepoint
    %20 = stream.timepoint.await %19 => %18 : !stream.resource<transient>{%c16}
    %21 = stream.async.splat await(%19) %arg3 : i32 -> !stream.resource<transient>{%c16}
    %22 = util.call @mutate(%17) : (!stream.resource<transient>) -> %17
    %23 = arith.addi %14, %c1 : index
    %24 = arith.cmpi slt, %23, %arg2 : index
    cf.cond_br %24, ^bb1(%13, %23 : !stream.resource<transient>, index), ^bb2(%13 : !stream.resource<transient>)
  ^bb2(%25: !stream.resource<transient>):  // pred: ^bb1
    %26 = stream.async.clone on(#hal.device.affinity<@device5>) %7 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %result_1, %result_timepoint_2 = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%0} => !stream.timepoint
    %27 = stream.timepoint.await %result_timepoint_2 => %result_1 : !stream.resource<transient>{%0}
    %28 = stream.async.slice on(#hal.device.affinity<@device5>) %3[%c0 to %c16] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %29 = stream.async.clone on(#hal.device.affinity<@device5>) %28 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %30 = stream.async.clone on(#hal.device.affinity<@device6>) %25 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %31 = stream.async.dispatch on(#hal.device.affinity<@device5>) @kernels::@k2(%26[%c4 to %c12 for %c8], %arg3) : (!stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%0}
    %32 = stream.async.dispatch on(#hal.device.affinity<@device5>) @kernels::@k3(%7[%c4 to %c12 for %c8]) : (!stream.resource<transient>{%c16}) -> %7{%c16}
    %33 = stream.async.dispatch on(#hal.device.affinity<@device5>) @kernels::@k4(%31[%c0 to %0 for %0], %26[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%0}
    %34 = stream.async.clone on(#hal.device.affinity<@device0>) %27 : !stream.resource<transient>{%0} -> !stream.resource<transient>{%0}
    %35 = stream.async.collective<all_reduce with sum : f32>[%c4] on(#hal.device.affinity<@device5>) channel(%arg9) %3[%c0 to %c16 for %c16], %32[%c0 to %c16 for %c16] : !stream.resource<transient>{%c16} -> %32 as !stream.resource<transient>{%c16}
    %36 = stream.async.dispatch on(#hal.device.affinity<@device6>) @kernels::@k5(%12[%c0 to %0 for %0], %3[%c4 to %c12 for %c8], %c7_i32) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}, i32) -> %12{%0}
    %37 = stream.async.dispatch on(#hal.device.affinity<@device6>) @kernels::@k6(%arg1[%c0 to %0 for %0], %35[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
    %fence_3 = hal.fence.create device(%arg6 : !hal.device) flags("None") : !hal.fence
    %38 = util.call @launch(%37, %arg7, %fence_3) {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (!stream.resource<transient>, !hal.fence, !hal.fence) -> !stream.resource<transient>
    %39 = stream.timepoint.import %fence_3 : (!hal.fence) => !stream.timepoint
    %40 = stream.timepoint.await %39 => %38 : !stream.resource<transient>{%c32}
    %41 = stream.async.clone on(#hal.device.affinity<@device3>) %10 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %42 = stream.async.dispatch on(#hal.device.affinity<@device6>) @kernels::@k7(%40[%c0 to %c32 for %c32], %37[%c12 to %c16 for %c4]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
    util.return %42, %41, %36, %34, %33, %30, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
