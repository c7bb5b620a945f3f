// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: crash: signal
module {
  util.func public @main(%arg0: i1, %arg1: i1, %arg2: index, %arg3: !stream.resource<transient>, %arg4: !stream.resource<transient>, %arg5: !stream.resource<transient>, %arg6: !stream.resource<transient>, %arg7: !stream.resource<transient>, %arg8: !stream.resource<transient>) attributes {stream.partitioning = #stream.partitioning_config<"min-peak-memory">} {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    cf.br ^bb1(%arg5, %arg4, %c0 : !stream.resource<transient>, !stream.resource<transient>, index)
  ^bb1(%0: !stream.resource<transient>, %1: !stream.resource<transient>, %2: index):  // 2 preds: ^bb0, ^bb1
    cf.cond_br %arg1, ^bb1(%arg3, %1, %arg2 : !stream.resource<transient>, !stream.resource<transient>, index), ^bb2(%arg3, %1 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb2(%3: !stream.resource<transient>, %4: !stream.resource<transient>):  // pred: ^bb1
    %5 = stream.async.dispatch @kernels::@k2() : () -> !stream.resource<transient>{%c32}
    cf.cond_br %arg0, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    cf.br ^bb5(%5, %arg8 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb4:  // pred: ^bb2
    cf.br ^bb5(%arg7, %arg6 : !stream.resource<transient>, !stream.resource<transient>)
  ^bb5(%6: !stream.resource<transient>, %7: !stream.resource<transient>):  // 2 preds: ^bb3, ^bb4
    util.return
  }
}
