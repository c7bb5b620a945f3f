// expect: refuted race
module {
  util.func public @carried_timepoint_lost(%arg0: !stream.resource<staging>, %arg1: !stream.resource<external>, %arg2: index) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c0_i32 = arith.constant 0 : i32
    %0:2 = scf.for %arg3 = %c0 to %arg2 step %c1 iter_args(%arg4 = %arg0, %arg5 = %c0_i32) -> (!stream.resource<staging>, i32) {
      %1 = stream.async.load %arg4[%c0] : !stream.resource<staging>{%c4} -> i32
      %2 = arith.addi %arg5, %1 : i32
      %results, %result_timepoint = stream.async.execute with(%arg1 as %arg6: !stream.resource<external>{%c4}) -> !stream.resource<staging>{%c4} {
        %3 = stream.async.transfer %arg6 : !stream.resource<external>{%c4} -> !stream.resource<staging>{%c4}
        stream.yield %3 : !stream.resource<staging>{%c4}
      } => !stream.timepoint
      scf.yield %results, %2 : !stream.resource<staging>, i32
    }
    util.return %0#1 : i32
  }
}

