// expect: proved
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !util.buffer, %arg7: i64, %arg8: !stream.test.fence, %arg9: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %results, %result_timepoint = stream.async.execute on(#hal.device.affinity<@device0>) with(%arg1 as %arg10: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c32} {
      %24 = stream.async.dispatch @kernels::@k0(%arg10[%c0 to %0 for %0]) : (!stream.resource<transient>{%0}) -> !stream.resource<transient>{%c32}
      stream.yield %24 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %1 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%c32}
    %2 = arith.select %arg5, %1, %arg0 : !stream.resource<transient>
    %results_0:2, %result_timepoint_1 = stream.async.execute await(%result_timepoint) => with(%arg1 as %arg10: !stream.resource<transient>{%0}, %arg0 as %arg11: !stream.resource<transient>{%c32}, %2 as %arg12: !stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c32}, %2{%c32}) {
      %24 = stream.async.dispatch @kernels::@k1(%arg10[%c0 to %0 for %0], %arg11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      %25 = stream.async.copy %24[%c0 to %c8], %arg12[%c8 to %c16], %c8 : !stream.resource<transient>{%c32} -> %arg12 as !stream.resource<transient>{%c32}
      stream.yield %24, %25 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %3 = stream.timepoint.export %result_timepoint_1 => (!stream.test.fence)
    %4 = stream.test.timeline_aware(%results_0#1) waits(%arg8, %3) signals(%arg9) : (!stream.resource<transient>) -> !stream.resource<transient>
    %5 = stream.timepoint.import %arg9 : (!stream.test.fence) => !stream.timepoint
    %6 = stream.timepoint.import %arg9 : (!stream.test.fence) => !stream.timepoint
    %results_2, %result_timepoint_3 = stream.async.execute on(#hal.device.affinity<@device0>) await(%6) => with(%4 as %arg10: !stream.resource<transient>{%c32}) -> !stream.resource<staging>{%c32} {
      %24 = stream.async.transfer %arg10 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c32}
      stream.yield %24 : !stream.resource<staging>{%c32}
    } => !stream.timepoint
    %result, %result_timepoint_4 = stream.async.parameter.load %arg6[%arg7] : !stream.resource<transient>{%0} => !stream.timepoint
    %7 = stream.timepoint.await %result_timepoint_4 => %result : !stream.resource<transient>{%0}
    %8 = stream.timepoint.await %result_timepoint_1 => %results_0#1 : !stream.resource<transient>{%c32}
    %9 = scf.for %arg10 = %c0 to %arg2 step %c1 iter_args(%arg11 = %8) -> (!stream.resource<transient>) {
      %results_13, %result_timepoint_14 = stream.async.execute on(#hal.device.affinity<@device1>) with(%arg11 as %arg12: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
        %27 = stream.async.transfer %arg12 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%c32}
        stream.yield %27 : !stream.resource<transient>{%c32}
      } => !stream.timepoint
      %24 = stream.timepoint.await %result_timepoint_14 => %results_13 : !stream.resource<transient>{%c32}
      %25 = stream.tensor.export on(#hal.device.affinity<@device2>) %24 : tensor<?xi8>{%c32} in !stream.resource<transient>{%c32} -> !hal.buffer_view
      %26 = stream.tensor.import on(#hal.device.affinity<@device2>) %25 : !hal.buffer_view -> tensor<?xi8>{%c32} in !stream.resource<transient>{%c32}
      scf.yield %26 : !stream.resource<transient>
    }
    %10 = stream.timepoint.join max(%result_timepoint_1, %result_timepoint_4) => !stream.timepoint
    %result_5, %result_timepoint_6 = stream.async.parameter.write await(%10) %results_0#0[%c12 to %c16 for %c4] -> %arg6[%arg7] : !stream.resource<transient>{%c32} => !stream.timepoint
    %11 = stream.timepoint.await %result_timepoint_6 => %result_5 : !stream.resource<transient>{%c32}
    %12 = arith.select %arg4, %9, %11 : !stream.resource<transient>
    %13 = stream.resource.subview %12[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %14 = stream.timepoint.await %result_timepoint_3 => %results_2 : !stream.resource<staging>{%c32}
    %15 = stream.async.load %14[%c12] : !stream.resource<staging>{%c32} -> i32
    %16 = stream.timepoint.join max(%result_timepoint_1, %5, %result_timepoint_6) => !stream.timepoint
    %results_7:2, %result_timepoint_8 = stream.async.execute on(#hal.device.affinity<@device1>) await(%16) => with(%13 as %arg10: !stream.resource<transient>{%c16}) -> (%13{%c16}, !stream.resource<transient>{%0}) {
      %24:2 = stream.async.concurrent with(%arg10 as %arg11: !stream.resource<transient>{%c16}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%0}) {
        %26 = stream.async.fill %arg3, %arg11[%c0 to %c16 for %c16] : i32 -> %arg11 as !stream.resource<transient>{%c16}
        %27 = stream.async.splat %15 : i32 -> !stream.resource<transient>{%0}
        stream.yield %26, %27 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%0}
      }
      %25 = stream.async.transfer %24#1 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%0}
      stream.yield %24#0, %25 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%0}
    } => !stream.timepoint
    %17 = stream.timepoint.await %result_timepoint_8 => %results_7#0 : !stream.resource<transient>{%c16}
    %18 = arith.select %arg4, %17, %17 : !stream.resource<transient>
    %19 = stream.resource.subview %18[%c0] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %20 = stream.timepoint.join max(%6, %result_timepoint_8, %result_timepoint_3) => !stream.timepoint
    %results_9, %result_timepoint_10 = stream.async.execute on(#hal.device.affinity<@device0>) await(%20) => with(%4 as %arg10: !stream.resource<transient>{%c32}, %19 as %arg11: !stream.resource<transient>{%c16}) -> %4{%c32} {
      %24 = stream.async.update %arg11, %arg10[%c0 to %c16] : !stream.resource<transient>{%c16} -> %arg10 as !stream.resource<transient>{%c32}
      stream.yield %24 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %results_11, %result_timepoint_12 = stream.async.execute on(#hal.device.affinity<@device2>) await(%result_timepoint_8) => with(%results_7#1 as %arg10: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%0} {
      %24 = stream.async.clone %arg10 : !stream.resource<transient>{%0} -> !stream.resource<transient>{%0}
      stream.yield %24 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %21 = stream.timepoint.await %result_timepoint_10 => %results_9 : !stream.resource<transient>{%c32}
    %22 = arith.select %arg4, %21, %21 : !stream.resource<transient>
    %23 = stream.timepoint.await %result_timepoint_12 => %results_11 : !stream.resource<transient>{%0}
    util.return %22, %23, %15 : !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
