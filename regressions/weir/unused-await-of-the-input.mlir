// weir-regression: 1
// target: fold
// compiler: weir
// fault: race: folds: an in-place write races with another access
module {
  util.func public @main(%arg0: i1, %arg1: !stream.resource<transient>, %arg2: !stream.resource<transient>, %arg3: !stream.resource<transient>) attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %0 = stream.async.dispatch @kernels::@k0(%arg2[%c0 to %c4 for %c4], %arg3[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c16}, !stream.resource<transient>{%c32}) -> %arg2{%c16}
    %results, %result_timepoint = stream.async.execute with(%0 as %arg4: !stream.resource<transient>{%c16}) -> %0{%c16} {
      stream.yield %arg4 : !stream.resource<transient>{%c16}
    } => !stream.timepoint
    %1 = stream.timepoint.await %result_timepoint => %results : !stream.resource<transient>{%c16}
    cf.br ^bb3(%arg3 : !stream.resource<transient>)
  ^bb2:  // pred: ^bb0
    cf.br ^bb3(%arg1 : !stream.resource<transient>)
  ^bb3(%2: !stream.resource<transient>):  // 2 preds: ^bb1, ^bb2
    %3 = stream.async.dispatch @kernels::@k2(%arg3[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> %arg3{%c32}
    util.return
  }
}
