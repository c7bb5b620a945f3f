// weir-regression: 1
// target: fold
// compiler: weir
// fault: effect: folds: a host effect differs
module {
  util.initializer {
    util.return
  }
  util.func private @step(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index) -> %arg0 {
    util.return %arg0 : !stream.resource<transient>
  }
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.resource<transient>, %arg2: index, %arg3: i32, %arg4: i1, %arg5: i1, %arg6: !hal.device, %arg7: !hal.fence, %arg8: !hal.fence, %arg9: !util.buffer, %arg10: i64, %arg11: !stream.resource<transient>, %arg12: !stream.resource<transient>, %arg13: !stream.resource<transient>, %arg14: !stream.resource<transient>, %arg15: !stream.resource<transient>, %arg16: !stream.resource<transient>, %arg17: !stream.resource<transient>, %arg18: !stream.resource<transient>, %arg19: !stream.resource<transient>, %arg20: !stream.resource<transient>, %arg21: !stream.resource<transient>, %arg22: !stream.resource<transient>, %arg23: !stream.timepoint, %arg24: index, %arg25: !stream.resource<transient>) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32) attributes {stream.partitioning = #stream.partitioning_config<"max-concurrency">} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.timepoint.await %arg23 => %arg0 : !stream.resource<transient>{%c32}
    %1 = stream.async.fill %arg3, %0[%c0 to %c8 for %c8] : i32 -> %0 as !stream.resource<transient>{%c32}
    %2 = stream.async.fill %arg3, %1[%c8 to %c16 for %c8] : i32 -> %1 as !stream.resource<transient>{%c32}
    %3 = stream.async.dispatch @kernels::@k0(%2[%c0 to %c32 for %c32], %arg1[%c0 to %arg24 for %arg24], %arg3) : (!stream.resource<transient>{%c32}, !stream.resource<transient>{%arg24}, i32) -> !stream.resource<transient>{%c16}
    %4 = util.call @step(%2, %3, %c32) : (!stream.resource<transient>, !stream.resource<transient>, index) -> %2
    cf.assert %arg4, "check 6"
    %c0_i32 = arith.constant 0 : i32
    %5 = stream.async.fill %c0_i32, %arg22[%c0 to %c16 for %c16] : i32 -> %arg22 as !stream.resource<transient>{%c16}
    util.return %arg21, %arg20, %5, %arg25, %arg17, %arg18, %c0_i32 : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>, i32
  }
}
