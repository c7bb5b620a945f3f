// weir-regression: 1
// target: checker
// compiler: weir
// fault: A fill is tied to the value from before another fill, so no barrier promises that other one.
module {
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
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !util.buffer, %arg11: i64, %arg12: !stream.test.fence, %arg13: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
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
    %result, %result_timepoint = stream.async.parameter.write %2[%c0 to %c8 for %c8] -> %arg10[%arg11] : !stream.resource<transient>{%c32} => !stream.timepoint
    %3 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%c32}
    %4 = stream.async.fill %c7_i32, %3[%c0 to %c8 for %c8] : i32 -> %3 as !stream.resource<transient>{%c32}
    %5 = stream.async.fill %arg3, %4[%c4 to %c12 for %c8] : i32 -> %4 as !stream.resource<transient>{%c32}
    %6 = stream.async.clone %5 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
    %7 = stream.async.slice %6[%c16 to %c32] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %8 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c32}
    %9 = stream.async.splat await(%1) %arg3 : i32 -> !stream.resource<transient>{%c32}
    %10 = stream.async.dispatch @kernels::@k0(%8[%c0 to %c32 for %c32], %arg1[%c8 to %c16 for %c8]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%0}) -> !stream.resource<transient>{%0}
    %11 = stream.async.update %7, %9[%c16 to %c32] : !stream.resource<transient>{%c16} -> %9 as !stream.resource<transient>{%c32}
    %12 = stream.async.transfer %10 : !stream.resource<transient>{%0} -> !stream.resource<staging>{%0}
    %13 = stream.async.load %12[%c4] : !stream.resource<staging>{%0} -> i32
    %14 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%0}
    %15 = util.call @observe(%arg1, %c7_i32) : (!stream.resource<transient>, i32) -> i32
    %result_0, %result_timepoint_1 = stream.timepoint.barrier %14 : !stream.resource<transient>{%0} => !stream.timepoint
    %result_2, %result_timepoint_3 = stream.timepoint.barrier %11 : !stream.resource<transient>{%c32} => !stream.timepoint
    %result_4, %result_timepoint_5 = stream.timepoint.barrier %7 : !stream.resource<transient>{%c16} => !stream.timepoint
    %16 = stream.timepoint.join max(%result_timepoint_1, %result_timepoint_3, %result_timepoint_5) => !stream.timepoint
    stream.timepoint.chain_external %16 => (%arg8 : !hal.fence)
    util.return %result_0, %result_2, %result_4, %15 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}

