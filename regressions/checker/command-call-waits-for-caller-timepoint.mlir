// weir-regression: 1
// target: checker
// compiler: weir
// fault: The command call now waits for a timepoint that the caller reaches only in answer to it, so both hang.
stream.cmd.func private @log(%v: i32)
util.func public @f(%a: !stream.resource<external>, %ch: !stream.channel, %w: !stream.timepoint) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t = stream.cmd.execute await(%now) => with() {
    stream.cmd.call @log(%one) : (i32) -> ()
  } => !stream.timepoint
  %j = stream.timepoint.join max(%t, %w) => !stream.timepoint
  util.return %j : !stream.timepoint
}
