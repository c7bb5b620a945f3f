// weir-regression: 1
// target: checker
// compiler: weir
// fault: An argument that BEFORE only reads holds other bytes while the function waits for the caller, and is restored later.
util.func public @f(%a: !stream.resource<external>, %s1: !hal.fence, %w: !hal.fence) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %r, %t0 = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %now => (%s1 : !hal.fence)
  %read = stream.timepoint.import %w : (!hal.fence) => !stream.timepoint
  %j = stream.timepoint.join max(%t0, %read) => !stream.timepoint
  %t2 = stream.cmd.execute await(%j) => with(%a as %x: !stream.resource<external>{%n}, %r as %y: !stream.resource<external>{%n}) {
  } => !stream.timepoint
  %z = stream.timepoint.await sync %t2 => %r : !stream.resource<external>{%n}
  util.return %z : !stream.resource<external>
}
