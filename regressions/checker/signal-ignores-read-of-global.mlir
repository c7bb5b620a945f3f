// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER signals %released while it still reads @g, so a later call to @overwrite races with the read.
util.global private mutable @g : !stream.resource<external>
util.func public @f(%released: !hal.fence) -> (!stream.resource<external>, !stream.timepoint) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<external>
  %r, %read = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  %now = stream.timepoint.immediate => !stream.timepoint
  stream.timepoint.chain_external %read => (%released : !hal.fence)
  %s, %done = stream.async.execute await(%read) => with(%r as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  util.return %s, %done : !stream.resource<external>, !stream.timepoint
}
util.func public @overwrite() -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %a = util.global.load @g : !stream.resource<external>
  %t = stream.cmd.execute with(%a as %x: !stream.resource<external>{%n}) {
    stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !stream.resource<external>{%n}
  } => !stream.timepoint
  util.return %t : !stream.timepoint
}
