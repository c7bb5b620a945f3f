// expect: refuted race
module {
  util.global private @device0 : !hal.device
  util.global private @device1 : !hal.device
  util.global private mutable @g0 : !stream.resource<transient>
  util.global private mutable @g1 : !stream.resource<transient>
  util.global private mutable @count : i32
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
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !stream.channel, %arg10: !stream.test.fence, %arg11: !stream.test.fence) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.import %arg7 : (!hal.fence) => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg0 : !stream.resource<transient>{%c32}
    %count = util.global.load @count : i32
    %2 = stream.async.transfer %1 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<transient>{%c32}
    %results, %result_timepoint = stream.async.execute on(#hal.device.affinity<@device0>) with(%1 as %arg12: !stream.resource<transient>{%c32}) -> %1{%c32} {
      %15 = stream.async.dispatch @kernels::@k0(%arg12[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %arg12{%c32}
      stream.yield %15 : !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %3 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%c32}
    %4 = stream.resource.subview %2[%c0] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %5 = stream.async.update on(#hal.device.affinity<@device0>) %4, %arg1[%c0 to %c16] : !stream.resource<transient>{%c16} -> %arg1 as !stream.resource<transient>{%c16}
    %6 = stream.async.transfer %3 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<transient>{%c32}
    %7 = stream.async.dispatch on(#hal.device.affinity<@device0>) @kernels::@k1(%5[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> %5{%c16}
    %count_0 = util.global.load @count : i32
    %8 = stream.async.collective<all_reduce with sum : f32>[%c4] on(#hal.device.affinity<@device0>) channel(%arg9) %2[%c0 to %c16 for %c16], %3[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %3 as !stream.resource<transient>{%c32}
    %9 = stream.test.timeline_aware(%8) waits(%arg10) signals(%arg11) : (!stream.resource<transient>) -> !stream.resource<transient>
    %10 = stream.timepoint.import %arg11 : (!stream.test.fence) => !stream.timepoint
    %11 = stream.timepoint.await %10 => %9 : !stream.resource<transient>{%c32}
    cf.cond_br %arg4, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %12 = stream.async.transfer on(#hal.device.affinity<@device1>) %2 : !stream.resource<transient>{%c32} from(#hal.device.affinity<@device0>) -> to(#hal.device.affinity<@device0>) !stream.resource<transient>{%c32}
    cf.br ^bb3(%7 : !stream.resource<transient>)
  ^bb2:  // pred: ^bb0
    cf.br ^bb3(%arg1 : !stream.resource<transient>)
  ^bb3(%13: !stream.resource<transient>):  // 2 preds: ^bb1, ^bb2
    %result, %result_timepoint_1 = stream.timepoint.barrier on(#hal.device.affinity<@device1>) %13 : !stream.resource<transient>{%c16} => !stream.timepoint
    %result_2, %result_timepoint_3 = stream.timepoint.barrier on(#hal.device.affinity<@device0>) %11 : !stream.resource<transient>{%c32} => !stream.timepoint
    %result_4, %result_timepoint_5 = stream.timepoint.barrier on(#hal.device.affinity<@device0>) %6 : !stream.resource<transient>{%c32} => !stream.timepoint
    %14 = stream.timepoint.join max(%result_timepoint_1, %result_timepoint_3, %result_timepoint_5) => !stream.timepoint
    stream.timepoint.chain_external %14 => (%arg8 : !hal.fence)
    util.return %result, %result_2, %result_4, %count_0 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
