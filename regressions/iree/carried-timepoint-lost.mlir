// weir-regression: 1
// target: prove
// compiler: iree-opt
// fault: After timepoint propagation, the host loads from a loop-carried resource without awaiting it.
// tool-pipeline: iree-stream-propagate-timepoints,canonicalize
util.func public @carried_timepoint_lost(%first: !stream.resource<staging>, %source: !stream.resource<external>, %trips: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %last:2 = scf.for %trip = %c0 to %trips step %c1 iter_args(%carried = %first, %sum = %zero) -> (!stream.resource<staging>, i32) {
    %value = stream.async.load %carried[%c0] : !stream.resource<staging>{%c4} -> i32
    %more = arith.addi %sum, %value : i32
    %next, %done = stream.async.execute with(%source as %captured: !stream.resource<external>{%c4}) -> !stream.resource<staging>{%c4} {
      %copy = stream.async.transfer %captured : !stream.resource<external>{%c4} -> !stream.resource<staging>{%c4}
      stream.yield %copy : !stream.resource<staging>{%c4}
    } => !stream.timepoint
    %ready = stream.timepoint.await %done => %next : !stream.resource<staging>{%c4}
    scf.yield %ready, %more : !stream.resource<staging>, i32
  }
  util.return %last#1 : i32
}
