// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: effect: collectives are out of order
module {
  util.func public @main(%arg0: !stream.resource<transient>, %arg1: !stream.channel, %arg2: !stream.resource<transient>) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %0 = stream.async.collective<all_reduce with sum : f32>[%c4] channel(%arg1) %arg0[%c0 to %c16 for %c16], %arg2[%c0 to %c16 for %c16] : !stream.resource<transient>{%c32} -> %arg2 as !stream.resource<transient>{%c32}
    util.return
  }
}
