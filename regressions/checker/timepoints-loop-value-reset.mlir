// weir-regression: 1
// target: checker
// compiler: weir
// fault: A loop starts from an awaited value, and its body is made to read that start value on every trip.
util.func public @main(%x: !stream.resource<transient>, %n: index) -> !stream.resource<transient> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %first, %t0 = stream.async.execute with(%x as %a: !stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64} {
    %d = stream.async.dispatch @ex::@start(%a[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
    stream.yield %d : !stream.resource<transient>{%c64}
  } => !stream.timepoint
  %ready = stream.timepoint.await %t0 => %first : !stream.resource<transient>{%c64}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %ready) -> (!stream.resource<transient>) {
    %next, %t1 = stream.async.execute with(%cur as %a: !stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64} {
      %d = stream.async.dispatch @ex::@step(%a[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
      stream.yield %d : !stream.resource<transient>{%c64}
    } => !stream.timepoint
    %done = stream.timepoint.await %t1 => %next : !stream.resource<transient>{%c64}
    scf.yield %done : !stream.resource<transient>
  }
  util.return %r : !stream.resource<transient>
}
