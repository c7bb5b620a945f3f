// expect: refuted placement
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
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
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !util.buffer, %arg7: i64, %arg8: !stream.test.fence, %arg9: !stream.test.fence) -> (!stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.async.transfer on(#hal.device.affinity<@device1>) %arg0 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device1>) !stream.resource<transient>{%c32}
    %1 = stream.test.timeline_aware(%arg0) waits(%arg8) signals(%arg9) : (!stream.resource<transient>) -> !stream.resource<transient>
    %2 = stream.timepoint.import %arg9 : (!stream.test.fence) => !stream.timepoint
    %3 = stream.timepoint.await %2 => %1 : !stream.resource<transient>{%c32}
    %4 = stream.async.call on(#hal.device.affinity<@device1>) @derive(%0[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, i32) -> !stream.resource<transient>{%c32}
    %5:2 = scf.while (%arg10 = %4, %arg11 = %c0) : (!stream.resource<transient>, index) -> (!stream.resource<transient>, index) {
      %6 = stream.async.dispatch on(#hal.device.affinity<@device1>) @kernels::@k0(%arg10[%c0 to %c32 for %c32], %3[%c0 to %c32 for %c32], %c7_i32) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}, i32) -> %arg10{%c32}
      %7 = arith.cmpi slt, %arg11, %arg2 : index
      %8 = arith.andi %7, %arg5 : i1
      scf.condition(%8) %6, %arg11 : !stream.resource<transient>, index
    } do {
    ^bb0(%arg10: !stream.resource<transient>, %arg11: index):
      %6:2 = scf.if %arg4 -> (!stream.resource<transient>, !stream.resource<transient>) {
        %8 = stream.async.update on(#hal.device.affinity<@device1>) %arg1, %arg10[%c16 to %c32] : !stream.resource<transient>{%c16} -> %arg10 as !stream.resource<transient>{%c32}
        scf.yield %8, %arg1 : !stream.resource<transient>, !stream.resource<transient>
      } else {
        %8 = stream.async.transfer on(#hal.device.affinity<@device0>) %3 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<transient>{%c32}
        %9 = scf.if %arg5 -> (!stream.resource<transient>) {
          %10 = stream.async.clone on(#hal.device.affinity<@device1>) %arg1 : !stream.resource<transient>{%c16} -> !stream.resource<transient>{%c16}
          scf.yield %8 : !stream.resource<transient>
        } else {
          scf.yield %8 : !stream.resource<transient>
        }
        scf.yield %9, %arg1 : !stream.resource<transient>, !stream.resource<transient>
      }
      %7 = arith.addi %arg11, %c1 : index
      scf.yield %6#0, %7 : !stream.resource<transient>, index
    }
    util.return %5#0, %arg3 : !stream.resource<transient>, i32
  }
}
