// expect: refuted placement
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !util.buffer, %arg7: i64) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %results:4, %result_timepoint = stream.async.execute on(#hal.device.affinity<@device1>) with(%arg0 as %arg8: !stream.resource<transient>{%c32}, %arg1 as %arg9: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) {
      %6 = stream.async.splat %c7_i32 : i32 -> !stream.resource<transient>{%c16}
      %7 = stream.async.clone %6 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      %8 = stream.async.dispatch @kernels::@k0(%7[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> %7{%c16}
      %9 = stream.async.copy %arg8[%c0 to %c8], %8[%c0 to %c8], %c8 : !stream.resource<transient>{%c32} -> %8 as !stream.resource<transient>{%c16}
      %10 = stream.async.dispatch @kernels::@k1(%9[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
      %11 = stream.async.dispatch @kernels::@k2(%9[%c0 to %c16 for %c16], %10[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}, i32) -> %9{%c16}
      %12 = stream.async.clone %11 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      %13 = stream.async.dispatch @kernels::@k3(%arg9[%c0 to %c16 for %c16], %12[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
      %14 = stream.async.dispatch @kernels::@k4(%13[%c0 to %c32 for %c32], %11[%c0 to %c16 for %c16], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, i32) -> %13{%c32}
      stream.yield %10, %11, %12, %14 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %results_0, %result_timepoint_1 = stream.async.execute on(#hal.device.affinity<@device0>) await(%result_timepoint) => with(%results#3 as %arg8: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
      %6 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c16}
      %7 = stream.async.dispatch @kernels::@k9(%6[%c0 to %c16 for %c16], %arg8[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
      stream.yield %7 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %results_2:2, %result_timepoint_3 = stream.async.execute on(#hal.device.affinity<@device1>) await(%result_timepoint) => with(%results#1 as %arg8: !stream.resource<transient>{%c16}, %results#0 as %arg9: !stream.resource<transient>{%c32}, %results#2 as %arg10: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) {
      %6 = stream.async.clone %arg8 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      %7 = stream.async.clone %arg9 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %8 = stream.resource.subview %7[%c8] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
      %9 = stream.async.dispatch @kernels::@k6(%6[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, i32) -> %6{%c16}
      %10 = stream.async.update %arg10, %9[%c0 to %c16] : !stream.resource<transient>{%c16} -> %9 as !stream.resource<transient>{%c16}
      %11 = stream.async.dispatch @kernels::@k7(%8[%c0 to %c16 for %c16], %10[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%c32}
      %12 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c16}
      %13 = stream.async.dispatch @kernels::@k11(%12[%c0 to %c16 for %c16], %11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      %14 = stream.async.fill %c7_i32, %13[%c0 to %c32 for %c32] : i32 -> %13 as !stream.resource<transient>{%c32}
      stream.yield %10, %14 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %0:2 = stream.timepoint.await %result_timepoint_3 => %results_2#1, %results_2#0 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}
    %1 = stream.timepoint.await %result_timepoint_1 => %results_0 : !stream.resource<transient>{%c32}
    %2 = arith.select %arg4, %0#0, %1 : !stream.resource<transient>
    %3 = stream.timepoint.join max(%result_timepoint, %result_timepoint_3) => !stream.timepoint
    %results_4:5, %result_timepoint_5 = stream.async.execute on(#hal.device.affinity<@device1>) await(%3) => with(%results#3 as %arg8: !stream.resource<transient>{%c32}, %arg0 as %arg9: !stream.resource<transient>{%c32}, %2 as %arg10: !stream.resource<transient>{%c32}) -> (%arg0{%c32}, !stream.resource<transient>{%c32}, %2{%c32}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}) {
      %6 = stream.async.clone %arg8 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %7 = stream.async.dispatch @kernels::@k5(%6[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %6{%c32}
      %8 = stream.async.dispatch @kernels::@k8(%7[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %7{%c32}
      %9 = stream.async.dispatch @kernels::@k10(%arg9[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, i32) -> %arg9{%c32}
      %10 = stream.async.clone %8 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      %11 = stream.async.dispatch @kernels::@k12(%arg10[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %arg10{%c32}
      %12 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c32}
      %13 = stream.async.transfer %12 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device1>) !stream.resource<transient>{%c32}
      stream.yield %9, %10, %11, %12, %13 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %4 = stream.timepoint.await %result_timepoint_5 => %results_4#4 : !stream.resource<transient>{%c32}
    %5:3 = stream.timepoint.await %result_timepoint_5 => %results_4#0, %results_4#1, %results_4#2 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    util.return %4, %5#2, %5#1, %5#0, %0#1, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
