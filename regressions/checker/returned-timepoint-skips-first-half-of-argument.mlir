// weir-regression: 1
// target: checker
// compiler: weir
// fault: The first returned timepoint of AFTER no longer waits for the first half of the argument.
util.func public @f(%a: !stream.resource<external>) -> (!stream.timepoint, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %t1 = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %two, %x[%h for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  util.return %t1, %t2 : !stream.timepoint, !stream.timepoint
}
