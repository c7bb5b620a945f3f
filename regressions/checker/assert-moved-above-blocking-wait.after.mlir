// expect: refuted effect
module {
  util.global private mutable @g0 : !stream.resource<transient>
  util.global private mutable @g1 : !stream.resource<transient>
  util.global private mutable @count : i32
  stream.async.func private @derive(%arg0: !stream.resource<transient>, %arg1: i32) -> !stream.resource<transient>
  stream.async.func private @rewrite(%arg0: !stream.resource<transient>, %arg1: i32) -> %arg0
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !stream.test.fence, %arg11: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c0 = arith.constant 0 : index
    cf.assert %arg4, "check 8"
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %results, %result_timepoint = stream.async.execute await(%1) => with(%arg1 as %arg12: !stream.resource<transient>{%0}, %arg0 as %arg13: !stream.resource<transient>{%c32}) -> %arg1{%0} {
      %9 = stream.async.dispatch @kernels::@k0(%arg12[%c0 to %0 for %0], %arg13[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> %arg12{%0}
      stream.yield %9 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %2 = stream.timepoint.await sync %result_timepoint => %results : !stream.resource<transient>{%0}
    %3 = util.optimization_barrier %2 : !stream.resource<transient>
    %4 = scf.if %arg4 -> (!stream.resource<transient>) {
      %results_2:2, %result_timepoint_3 = stream.async.execute await(%1) => with(%arg0 as %arg12: !stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c32}, %arg0{%c32}) {
        %10 = stream.async.clone %arg12 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
        %11 = stream.async.dispatch @kernels::@k1(%arg12[%c0 to %c32 for %c32], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %arg12{%c32}
        stream.yield %10, %11 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
      } => !stream.timepoint
      %9 = stream.timepoint.await %result_timepoint_3 => %results_2#0 : !stream.resource<transient>{%c32}
      scf.yield %9 : !stream.resource<transient>
    } else {
      %results_2, %result_timepoint_3 = stream.async.execute await(%result_timepoint) => with(%results as %arg12: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%0} {
        %13 = stream.async.clone %arg12 : !stream.resource<transient>{%0} -> !stream.resource<transient>{%0}
        stream.yield %13 : !stream.resource<transient>{%0}
      } => !stream.timepoint
      %results_4, %result_timepoint_5 = stream.async.execute await(%result_timepoint_3) => with(%results_2 as %arg12: !stream.resource<transient>{%0}) -> !stream.resource<staging>{%0} {
        %13 = stream.async.transfer %arg12 : !stream.resource<transient>{%0} -> !stream.resource<staging>{%0}
        stream.yield %13 : !stream.resource<staging>{%0}
      } => !stream.timepoint
      %9 = stream.timepoint.await %result_timepoint_5 => %results_4 : !stream.resource<staging>{%0}
      %10 = stream.async.store %arg3, %9[%c8] : i32 -> %9 as !stream.resource<staging>{%0}
      %11 = stream.async.load %10[%c4] : !stream.resource<staging>{%0} -> i32
      %results_6, %result_timepoint_7 = stream.async.execute await(%result_timepoint_3) => with(%results_2 as %arg12: !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c32} {
        %13 = stream.async.dispatch @kernels::@k2(%arg12[%c0 to %0 for %0], %11) : (!stream.resource<transient>{%0}, i32) -> !stream.resource<transient>{%c32}
        stream.yield %13 : !stream.resource<transient>{%c32}
      } => !stream.timepoint
      %12 = stream.timepoint.await %result_timepoint_7 => %results_6 : !stream.resource<transient>{%c32}
      scf.yield %12 : !stream.resource<transient>
    }
    %results_0, %result_timepoint_1 = stream.async.execute with(%4 as %arg12: !stream.resource<transient>{%c32}) -> !stream.resource<staging>{%c32} {
      %9 = stream.async.transfer %arg12 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
      stream.yield %9 : !stream.resource<staging>{%c32}
    } => !stream.timepoint
    %5 = stream.timepoint.await %result_timepoint_1 => %results_0 : !stream.resource<staging>{%c32}
    %6 = stream.async.load %5[%c12] : !stream.resource<staging>{%c32} -> i32
    %7 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%0}
    %8:2 = scf.if %arg4 -> (!stream.resource<transient>, !stream.resource<transient>) {
      %results_2, %result_timepoint_3 = stream.async.execute with(%4 as %arg12: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16} {
        %10 = stream.async.dispatch @kernels::@k3(%arg12[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
        stream.yield %10 : !stream.resource<transient>{%c16}
      } => !stream.timepoint
      %9 = stream.timepoint.await %result_timepoint_3 => %results_2 : !stream.resource<transient>{%c16}
      scf.yield %9, %7 : !stream.resource<transient>, !stream.resource<transient>
    } else {
      %results_2, %result_timepoint_3 = stream.async.execute with(%4 as %arg12: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16} {
        %10 = stream.async.dispatch @kernels::@k4(%arg12[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
        stream.yield %10 : !stream.resource<transient>{%c16}
      } => !stream.timepoint
      %9 = stream.timepoint.await %result_timepoint_3 => %results_2 : !stream.resource<transient>{%c16}
      scf.yield %9, %7 : !stream.resource<transient>, !stream.resource<transient>
    }
    util.return %8#1, %8#0, %7, %6 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
