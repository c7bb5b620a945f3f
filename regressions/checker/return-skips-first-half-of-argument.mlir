// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns without waiting for the first half of the argument, which BEFORE has filled by then.
util.func public @f(%a: !stream.resource<external>, %s: !hal.fence) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %t1 = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  %r = stream.timepoint.await sync %t1 => %a : !stream.resource<external>{%n}
  %t2 = stream.cmd.execute await(%t1) => with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %two, %x[%h for %h] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t2 => (%s : !hal.fence)
  util.return
}
