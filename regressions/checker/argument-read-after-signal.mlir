// weir-regression: 1
// target: checker
// compiler: weir
// fault: The fence that lets the caller reuse its input is signalled before the input has been read.
util.func public @f(%a: !stream.resource<external>, %released: !hal.fence) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %c, %t = stream.async.execute with(%a as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  stream.timepoint.chain_external %t => (%released : !hal.fence)
  %r, %u = stream.async.execute await(%t) => with(%c as %x: !stream.resource<external>{%n}) -> !stream.resource<external>{%n} {
    %y = stream.async.dispatch @ex::@k(%x[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
    stream.yield %y : !stream.resource<external>{%n}
  } => !stream.timepoint
  %o = stream.timepoint.await %u => %r : !stream.resource<external>{%n}
  util.return %o : !stream.resource<external>
}
