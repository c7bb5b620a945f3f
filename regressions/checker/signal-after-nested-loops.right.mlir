// expect: proved
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.global private @device3 : !hal.device
  util.global private @device4 : !hal.device
  util.global private @device5 : !hal.device
  util.global private @device6 : !hal.device
  util.global private @device7 : !hal.device
  util.func private @launch(%arg0: !stream.resource<transient>, %arg1: !hal.fence, %arg2: !hal.fence) -> !stream.resource<transient>
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !util.buffer, %arg11: i64, %arg12: !stream.test.fence, %arg13: !stream.test.fence) -> (!stream.resource<transient>, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %results, %result_timepoint = stream.async.execute on(#hal.device.affinity<@device5>) await(%0) => with(%arg1 as %arg14: !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c16} {
      %14 = stream.async.clone %arg14 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      stream.yield %14 : !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %result, %result_timepoint_0 = stream.async.parameter.write await(%result_timepoint) %results[%c0 to %c4 for %c4] -> %arg10[%arg11] : !stream.resource<transient>{%c16} => !stream.timepoint
    %results_1, %result_timepoint_2 = stream.async.execute on(#hal.device.affinity<@device5>) await(%result_timepoint_0) => with(%result as %arg14: !stream.resource<transient>{%c16}) -> !stream.resource<staging>{%c16} {
      %14 = stream.async.clone %arg14 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
      %15 = stream.async.transfer %14 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device5>) -> to(#hal.device.affinity<@device5>) !stream.resource<staging>{%c16}
      stream.yield %15 : !stream.resource<staging>{%c16}
    } => !stream.timepoint
    %2 = stream.timepoint.await %result_timepoint_2 => %results_1 : !stream.resource<staging>{%c16}
    %3 = stream.async.load %2[%c8] : !stream.resource<staging>{%c16} -> i32
    %4 = stream.test.timeline_aware(%1) waits(%arg12) signals(%arg13) : (!stream.resource<transient>) -> !stream.resource<transient>
    %5 = stream.timepoint.import %arg13 : (!stream.test.fence) => !stream.timepoint
    %6 = stream.timepoint.await %5 => %4 : !stream.resource<transient>{%c32}
    %7 = stream.timepoint.join max(%0, %5) => !stream.timepoint
    %results_3, %result_timepoint_4 = stream.test.timeline_op await(%7) => with(%4) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} => !stream.timepoint
    %8 = stream.timepoint.await %result_timepoint_4 => %results_3 : !stream.resource<transient>{%c32}
    %9 = stream.timepoint.join max(%result_timepoint_0, %0, %5) => !stream.timepoint
    %10 = stream.timepoint.await sync %9 => %result : !stream.resource<transient>{%c16}
    %11 = util.optimization_barrier %10 : !stream.resource<transient>
    %12 = scf.if %arg5 -> (!stream.resource<transient>) {
      cf.assert %arg5, "check 21"
      cf.assert %arg5, "check 23"
      scf.yield %6 : !stream.resource<transient>
    } else {
      %14 = scf.for %arg14 = %c0 to %arg2 step %c1 iter_args(%arg15 = %6) -> (!stream.resource<transient>) {
        %results_7, %result_timepoint_8 = stream.async.execute with(%arg15 as %arg16: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} {
          %17 = stream.async.dispatch @kernels::@k5(%arg16[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
          stream.yield %17 : !stream.resource<transient>{%c32}
        } => !stream.timepoint
        %15 = stream.timepoint.await %result_timepoint_8 => %results_7 : !stream.resource<transient>{%c32}
        %16 = scf.for %arg16 = %c0 to %arg2 step %c1 iter_args(%arg17 = %15) -> (!stream.resource<transient>) {
          %17 = scf.if %arg4 -> (!stream.resource<transient>) {
            %result_9, %result_timepoint_10 = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%c32} => !stream.timepoint
            %18 = stream.timepoint.join max(%result_timepoint_4, %result_timepoint_10) => !stream.timepoint
            %results_11, %result_timepoint_12 = stream.test.timeline_op await(%18) => with(%result_9) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} => !stream.timepoint
            %19 = stream.timepoint.await %result_timepoint_12 => %results_11 : !stream.resource<transient>{%c32}
            %20 = stream.timepoint.await sync %result_timepoint_12 => %results_11 : !stream.resource<transient>{%c32}
            %21 = util.optimization_barrier %20 : !stream.resource<transient>
            scf.yield %arg15 : !stream.resource<transient>
          } else {
            %results_9, %result_timepoint_10 = stream.async.execute on(#hal.device.affinity<@device0>) with() -> !stream.resource<transient>{%c32} {
              %19 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c32}
              stream.yield %19 : !stream.resource<transient>{%c32}
            } => !stream.timepoint
            %18 = stream.timepoint.await %result_timepoint_10 => %results_9 : !stream.resource<transient>{%c32}
            scf.yield %18 : !stream.resource<transient>
          }
          scf.yield %17 : !stream.resource<transient>
        }
        scf.yield %16 : !stream.resource<transient>
      }
      scf.yield %14 : !stream.resource<transient>
    }
    %result_5, %result_timepoint_6 = stream.timepoint.barrier on(#hal.device.affinity<@device5>) %12 : !stream.resource<transient>{%c32} => !stream.timepoint
    %13 = stream.timepoint.join max(%result_timepoint_6) => !stream.timepoint
    stream.timepoint.chain_external %13 => (%arg8 : !hal.fence)
    util.return %result_5, %3 : !stream.resource<transient>, i32
  }
}
