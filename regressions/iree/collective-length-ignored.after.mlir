// expect: refuted bounds
module {
  util.func public @main(%arg0: !stream.resource<external>, %arg1: !stream.resource<external>, %arg2: !stream.channel) -> !stream.resource<external> {
    %c4 = arith.constant 4 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %c0 = arith.constant 0 : index
    %0 = stream.cmd.execute with(%arg0 as %arg3: !stream.resource<external>{%c32}, %arg1 as %arg4: !stream.resource<external>{%c32}) {
      stream.cmd.collective<all_reduce with sum : f32>[%c4] channel(%arg2) {
        ro %arg3[%c16 for %c32] : !stream.resource<external>{%c32},
        wo %arg4[%c16 for %c32] : !stream.resource<external>{%c32}
      }
    } => !stream.timepoint
    %1 = stream.timepoint.await %0 => %arg1 : !stream.resource<external>{%c32}
    util.return %1 : !stream.resource<external>
  }
}
