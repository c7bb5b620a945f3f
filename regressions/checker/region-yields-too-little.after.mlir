// expect: refuted bounds
module {
  util.func private @observe(%arg0: !stream.resource<transient>, %arg1: i32) -> i32
  util.func private @mutate(%arg0: !stream.resource<transient>) -> %arg0
  util.func private @step(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index) -> %arg0 {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %results, %result_timepoint = stream.async.execute with(%arg0 as %arg3: !stream.resource<transient>{%arg2}, %arg1 as %arg4: !stream.resource<transient>{%c16}) -> %arg0{%arg2} {
      %1 = stream.async.dispatch @kernels::@step(%arg3[%c0 to %arg2 for %arg2], %arg4[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%arg2}, !stream.resource<transient>{%c16}) -> %arg3{%arg2}
      stream.yield %1 : !stream.resource<transient>{%arg2}
    } => !stream.timepoint
    %0 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%arg2}
    util.return %0 : !stream.resource<transient>
  }
  stream.async.func private @derive(%arg0: !stream.resource<transient>, %arg1: i32) -> !stream.resource<transient>
  stream.async.func private @rewrite(%arg0: !stream.resource<transient>, %arg1: i32) -> %arg0
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c7_i32 = arith.constant 7 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = arith.addi %arg2, %c16 : index
    %1 = util.call @mutate(%arg0) : (!stream.resource<transient>) -> %arg0
    cf.cond_br %arg4, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %2 = arith.select %arg5, %arg1, %arg1 : !stream.resource<transient>
    %results:2, %result_timepoint = stream.async.execute with(%2 as %arg6: !stream.resource<transient>{%0}, %1 as %arg7: !stream.resource<transient>{%c32}) -> (!stream.resource<transient>{%c16}, %1{%c32}) {
      %21 = stream.async.dispatch @kernels::@k0(%arg6[%c0 to %c8 for %c8], %arg7[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c16}
      %22 = stream.async.update %21, %arg7[%c16 to %c32] : !stream.resource<transient>{%c16} -> %arg7 as !stream.resource<transient>{%c32}
      stream.yield %21, %22 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %3 = stream.timepoint.await sync %result_timepoint => %results#0 : !stream.resource<transient>{%c16}
    %4 = util.optimization_barrier %3 : !stream.resource<transient>
    %5:2 = stream.timepoint.await %result_timepoint => %results#0, %results#1 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}
    %6 = util.call @observe(%5#0, %c7_i32) : (!stream.resource<transient>, i32) -> i32
    %7 = stream.timepoint.await sync %result_timepoint => %arg1 : !stream.resource<transient>{%0}
    scf.for %arg6 = %c0 to %arg2 step %c1 {
      %results_8:2, %result_timepoint_9 = stream.async.execute with(%7 as %arg7: !stream.resource<transient>{%0}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%0}) {
        %23:2 = stream.async.dispatch @kernels::@k1[%arg2](%arg7[%c0 to %c8 for %c8]) : (!stream.resource<transient>{%0}) -> (!stream.resource<transient>{%c16}, !stream.resource<transient>{%0})
        stream.yield %23#0, %23#1 : !stream.resource<transient>{%c16}, !stream.resource<transient>{%0}
      } => !stream.timepoint
      %21 = stream.timepoint.await %result_timepoint_9 => %results_8#1 : !stream.resource<transient>{%0}
      %22 = scf.for %arg7 = %c0 to %arg2 step %c1 iter_args(%arg8 = %21) -> (!stream.resource<transient>) {
        %results_10, %result_timepoint_11 = stream.async.execute await(%result_timepoint_9) => with(%arg8 as %arg9: !stream.resource<transient>{%0}, %results_8#0 as %arg10: !stream.resource<transient>{%c16}) -> %arg8{%0} {
          %24 = stream.async.dispatch @kernels::@k2(%arg10[%c0 to %c16 for %c16], %arg10[%c12 to %c16 for %c4]) : (!stream.resource<transient>{%0}, !stream.resource<transient>{%c16}) -> %arg10{%0}
          stream.yield %24 : !stream.resource<transient>{%0}
        } => !stream.timepoint
        %23 = stream.timepoint.await %result_timepoint_11 => %results_10 : !stream.resource<transient>{%0}
        scf.yield %23 : !stream.resource<transient>
      }
    }
    cf.br ^bb3(%5#1 : !stream.resource<transient>)
  ^bb2:  // pred: ^bb0
    %results_0:2, %result_timepoint_1 = stream.async.execute with() -> (!stream.resource<staging>{%c32}, !stream.resource<transient>{%c32}) {
      %21 = stream.async.splat %arg3 : i32 -> !stream.resource<transient>{%c32}
      %22 = stream.async.transfer %21 : !stream.resource<transient>{%c32} -> !stream.resource<staging>{%c32}
      %23 = stream.async.dispatch @kernels::@k3(%21[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %21{%c32}
      stream.yield %22, %23 : !stream.resource<staging>{%c32}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %8:2 = stream.timepoint.await %result_timepoint_1 => %results_0#0, %results_0#1 : !stream.resource<staging>{%c32}, !stream.resource<transient>{%c32}
    %9 = stream.async.store %arg3, %8#0[%c0] : i32 -> %8#0 as !stream.resource<staging>{%c32}
    cf.br ^bb3(%8#1 : !stream.resource<transient>)
  ^bb3(%10: !stream.resource<transient>):  // 2 preds: ^bb1, ^bb2
    %results_2:2, %result_timepoint_3 = stream.async.execute with(%10 as %arg6: !stream.resource<transient>{%c32}) -> (%10{%c32}, !stream.resource<transient>{%c32}) {
      %21 = stream.async.dispatch @kernels::@k4(%arg6[%c12 to %c16 for %c4], %arg3) : (!stream.resource<transient>{%c32}, i32) -> %arg6{%c32}
      %22 = stream.async.clone %21 : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c32}
      stream.yield %21, %22 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    } => !stream.timepoint
    %11:2 = stream.timepoint.await %result_timepoint_3 => %results_2#0, %results_2#1 : !stream.resource<transient>{%c32}, !stream.resource<transient>{%c32}
    %12 = stream.resource.subview %11#0[%c16] : !stream.resource<transient>{%c32} -> !stream.resource<transient>{%c16}
    %13 = stream.tensor.export %12 : tensor<?xi8>{%c16} in !stream.resource<transient>{%c16} -> !hal.buffer_view
    %14 = stream.tensor.import %13 : !hal.buffer_view -> tensor<?xi8>{%c16} in !stream.resource<transient>{%c16}
    %15 = stream.timepoint.await sync %result_timepoint_3 => %results_2#0 : !stream.resource<transient>{%c32}
    %16 = util.optimization_barrier %15 : !stream.resource<transient>
    cf.cond_br %arg5, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    %results_4, %result_timepoint_5 = stream.async.execute await(%result_timepoint_3) => with(%results_2#0 as %arg6: !stream.resource<transient>{%c32}) -> !stream.resource<transient>{%0} {
      %21 = stream.async.dispatch @kernels::@k5(%arg6[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%0}
      stream.yield %21 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %17 = stream.timepoint.await %result_timepoint_5 => %results_4 : !stream.resource<transient>{%0}
    cf.br ^bb6(%17, %17 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb5:  // pred: ^bb3
    %results_6, %result_timepoint_7 = stream.async.execute with(%14 as %arg6: !stream.resource<transient>{%c16}) -> !stream.resource<transient>{%0} {
      %21 = stream.async.dispatch @kernels::@k6(%arg6[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%c16}) -> !stream.resource<transient>{%0}
      stream.yield %21 : !stream.resource<transient>{%0}
    } => !stream.timepoint
    %18 = stream.timepoint.await %result_timepoint_7 => %results_6 : !stream.resource<transient>{%0}
    cf.br ^bb6(%18, %18 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb6(%19: !stream.resource<transient>, %20: !stream.resource<transient>):  // 2 preds: ^bb4, ^bb5
    util.return %20, %19, %11#1, %arg3 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
