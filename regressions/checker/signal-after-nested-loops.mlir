// weir-regression: 1
// target: checker
// compiler: weir
// fault: A right schedule was only bounded, since what a signal follows was not traced through a loop.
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
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %2 = stream.async.clone on(#hal.device.affinity<@device5>) %arg1 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %result, %result_timepoint = stream.async.parameter.write %2[%c0 to %c4 for %c4] -> %arg10[%arg11] : !stream.resource<transient>{%c16} => !stream.timepoint
    %3 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%c16}
    %4 = stream.async.clone %3 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %5 = stream.async.transfer %4 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device5>) -> to(#hal.device.affinity<@device5>) !stream.resource<staging>{%c16}
    %6 = stream.async.load %5[%c8] : !stream.resource<staging>{%c16} -> i32
    %7 = stream.test.timeline_aware(%1) waits(%arg12) signals(%arg13) : (!stream.resource<transient>) -> !stream.resource<transient>
    %8 = stream.timepoint.import %arg13 : (!stream.test.fence) => !stream.timepoint
    %9 = stream.timepoint.await %8 => %7 : !stream.resource<transient>{%c32}
    %results, %result_timepoint_0 = stream.test.timeline_op await(%0) => with(%9) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} => !stream.timepoint
    %10 = stream.timepoint.await %result_timepoint_0 => %results : !stream.resource<transient>{%c32}
    %11 = stream.async.transfer %9 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device6>) !stream.resource<transient>{%c32}
    %12:2 = stream.async.dispatch @kernels::@k0[%arg2](%11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32})
    %13 = stream.async.dispatch @kernels::@k1(%12#1[%c0 to %c32 for %c32], %12#0[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%c32}
    %14 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k2(%10[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
    %15 = scf.if %arg5 -> (!stream.resource<transient>) {
      cf.assert %arg5, "check 21"
      %17 = stream.async.dispatch on(#hal.device.affinity<@device6>) @kernels::@k3(%13[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
      cf.assert %arg5, "check 23"
      scf.yield %9 : !stream.resource<transient>
    } else {
      %17 = stream.async.dispatch on(#hal.device.affinity<@device5>) @kernels::@k4(%2[%c0 to %c16 for %c16], %14[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c16}
      %18 = scf.for %arg14 = %c0 to %arg2 step %c1 iter_args(%arg15 = %9) -> (!stream.resource<transient>) {
        %19 = stream.async.barrier on(#hal.device.affinity<@device1>) %arg15 : !stream.resource<transient>{%c32}
        %20 = stream.async.dispatch @kernels::@k5(%19[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
        %21 = scf.for %arg16 = %c0 to %arg2 step %c1 iter_args(%arg17 = %20) -> (!stream.resource<transient>) {
          %22 = arith.index_cast %arg16 : index to i32
          %23:2 = scf.if %arg4 -> (!stream.resource<transient>, !stream.resource<transient>) {
            %24 = stream.async.transfer %arg17 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device7>) -> to(#hal.device.affinity<@device7>) !stream.resource<staging>{%c32}
            %25 = stream.async.load %24[%c0] : !stream.resource<staging>{%c32} -> i32
            %26 = arith.trunci %25 : i32 to i1
            %27 = arith.addi %25, %c7_i32 : i32
            %result_3, %result_timepoint_4 = stream.async.parameter.load %arg10[%arg11] : !stream.resource<transient>{%c32} => !stream.timepoint
            %28 = stream.timepoint.await %result_timepoint_4 => %result_3 : !stream.resource<transient>{%c32}
            %results_5, %result_timepoint_6 = stream.test.timeline_op await(%result_timepoint_0) => with(%28) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32} => !stream.timepoint
            %29 = stream.timepoint.await %result_timepoint_6 => %results_5 : !stream.resource<transient>{%c32}
            %30 = stream.async.transfer %17 : !stream.resource<transient>{%c16} from(#hal.device.affinity<@device5>) -> to(#hal.device.affinity<@device4>) !stream.resource<transient>{%c16}
            %31 = stream.async.transfer %10 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c32}
            %32 = stream.async.load %31[%c8] : !stream.resource<staging>{%c32} -> i32
            %33 = arith.trunci %32 : i32 to i1
            %34 = stream.async.clone on(#hal.device.affinity<@device1>) %20 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
            scf.yield %4, %arg15 : !stream.resource<transient>, !stream.resource<transient>
          } else {
            %24 = stream.async.splat on(#hal.device.affinity<@device0>) %arg3 : i32 -> !stream.resource<transient>{%c32}
            %25 = stream.async.dispatch @kernels::@k6(%24[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
            scf.yield %25, %24 : !stream.resource<transient>, !stream.resource<transient>
          }
          scf.yield %23#1 : !stream.resource<transient>
        }
        scf.yield %21 : !stream.resource<transient>
      }
      scf.yield %18 : !stream.resource<transient>
    }
    %result_1, %result_timepoint_2 = stream.timepoint.barrier on(#hal.device.affinity<@device5>) %15 : !stream.resource<transient>{%c32} => !stream.timepoint
    %16 = stream.timepoint.join max(%result_timepoint_2) => !stream.timepoint
    stream.timepoint.chain_external %16 => (%arg8 : !hal.fence)
    util.return %result_1, %6 : !stream.resource<transient>, i32
  }
}
