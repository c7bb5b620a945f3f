// weir-regression: 1
// target: fold
// compiler: weir
// fault: effect: folds: collectives are out of order
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: index, %arg2: !stream.channel, %arg3: index, %arg4: !stream.resource<transient>, %arg5: !stream.resource<transient>, %arg6: !stream.resource<transient>) attributes {stream.partitioning = #stream.partitioning_config<"debug">} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0:2 = scf.while (%arg7 = %arg5, %arg8 = %c0) : (!stream.resource<transient>, index) -> (!stream.resource<transient>, index) {
      %1 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg2) %arg0[%c0 to %c16 for %c16], %arg7[%c0 to %c16 for %c16] : !stream.resource<transient>{%c16} -> %arg7 as !stream.resource<transient>{%c32}
      %2 = scf.for %arg9 = %c0 to %arg1 step %c1 iter_args(%arg10 = %1) -> (!stream.resource<transient>) {
        scf.yield %arg6 : !stream.resource<transient>
      }
      %3 = arith.cmpi slt, %arg8, %arg1 : index
      scf.condition(%3) %arg7, %arg8 : !stream.resource<transient>, index
    } do {
    ^bb0(%arg7: !stream.resource<transient>, %arg8: index):
      scf.yield %arg4, %arg3 : !stream.resource<transient>, index
    }
    util.return
  }
}
