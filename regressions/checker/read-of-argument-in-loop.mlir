// weir-regression: 1
// target: checker
// compiler: weir
// fault: A right schedule was only bounded, since what a signal follows was not traced through a loop.
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private @device2 : !hal.device
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !util.buffer, %arg7: i64, %arg8: !stream.test.fence, %arg9: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k0(%arg1[%c0 to %0 for %0]) : (!stream.resource<transient>{%0}) -> !stream.resource<transient>{%c32}
    %2 = arith.select %arg5, %1, %arg0 : !stream.resource<transient>
    %3 = stream.async.dispatch @kernels::@k1(%arg1[%c0 to %0 for %0], %arg0[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
    %4 = stream.async.copy %3[%c0 to %c8], %2[%c8 to %c16], %c8 : !stream.resource<transient>{%c32} -> %2 as !stream.resource<transient>{%c32}
    %5 = stream.test.timeline_aware(%4) waits(%arg8) signals(%arg9) : (!stream.resource<transient>) -> !stream.resource<transient>
    %6 = stream.timepoint.import %arg9 : (!stream.test.fence) => !stream.timepoint
    %7 = stream.timepoint.await %6 => %5 : !stream.resource<transient>{%c32}
    %8 = stream.async.transfer %7 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c32}
    %9 = stream.async.load %8[%c12] : !stream.resource<staging>{%c32} -> i32
    %10 = arith.trunci %9 : i32 to i1
    %11 = arith.select %10, %7, %7 : !stream.resource<transient>
    %result, %result_timepoint = stream.async.parameter.load %arg6[%arg7] : !stream.resource<transient>{%0} => !stream.timepoint
    %12 = stream.timepoint.await %result_timepoint => %result : !stream.resource<transient>{%0}
    %13 = stream.async.dispatch on(#hal.device.affinity<@device2>) @kernels::@k2(%12[%c0 to %0 for %0], %11[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
    %14 = stream.async.clone on(#hal.device.affinity<@device2>) %13 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %15 = scf.for %arg10 = %c0 to %arg2 step %c1 iter_args(%arg11 = %4) -> (!stream.resource<transient>) {
      %30 = stream.async.dispatch on(#hal.device.affinity<@device2>) @kernels::@k3(%14[%c0 to %c16 for %c16], %12[%c0 to %0 for %0]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%0}) -> !stream.resource<transient>{%c16}
      %31 = stream.async.transfer %arg11 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%c32}
      %32 = stream.async.fill on(#hal.device.affinity<@device2>) %arg3, %30[%c0 to %c16 for %c16] : i32 -> %30 as !stream.resource<transient>{%c16}
      %33 = stream.async.dispatch on(#hal.device.affinity<@device2>) @kernels::@k4(%31[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%0}
      %34 = stream.tensor.export on(#hal.device.affinity<@device2>) %31 : tensor<?xi8>{%c32} in !stream.resource<transient>{%c32} -> !hal.buffer_view
      %35 = stream.tensor.import on(#hal.device.affinity<@device2>) %34 : !hal.buffer_view -> tensor<?xi8>{%c32} in !stream.resource<transient>{%c32}
      %36 = stream.async.transfer %arg1 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%0}
      %37 = stream.async.load %36[%c8] : !stream.resource<staging>{%0} -> i32
      %38 = arith.trunci %37 : i32 to i1
      scf.yield %35 : !stream.resource<transient>
    }
    %result_0, %result_timepoint_1 = stream.async.parameter.write %3[%c12 to %c16 for %c4] -> %arg6[%arg7] : !stream.resource<transient>{%c32} => !stream.timepoint
    %16 = stream.timepoint.await %result_timepoint_1 => %result_0 : !stream.resource<transient>{%c32}
    %17 = arith.select %arg4, %15, %16 : !stream.resource<transient>
    %18 = stream.resource.subview %17[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %19 = stream.async.fill on(#hal.device.affinity<@device1>) %arg3, %18[%c0 to %c16 for %c16] : i32 -> %18 as !stream.resource<transient>{%c16}
    %20 = stream.async.transfer %7 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<staging>{%c32}
    %21 = stream.async.load %20[%c12] : !stream.resource<staging>{%c32} -> i32
    %22 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k5(%19[%c0 to %c16 for %c16], %13[%c0 to %c16 for %c16], %arg3) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c16}, i32) -> !stream.resource<transient>{%0}
    %23 = stream.async.fill %21, %22[%c0 to %0 for %0] : i32 -> %22 as !stream.resource<transient>{%0}
    %24 = stream.async.transfer %23 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device1>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%0}
    %25 = stream.async.transfer %24 : !stream.resource<transient>{%0} from(#hal.device.affinity<@device2>) -> to(#hal.device.affinity<@device2>) !stream.resource<transient>{%0}
    %26 = arith.select %arg4, %19, %19 : !stream.resource<transient>
    %27 = stream.resource.subview %26[%c0] : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
    %28 = stream.async.update on(#hal.device.affinity<@device0>) %27, %7[%c0 to %c16] : !stream.resource<transient>{%c16} -> %7 as !stream.resource<transient>{%c32}
    %29 = arith.select %arg4, %28, %28 : !stream.resource<transient>
    util.return %29, %25, %21 : !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
