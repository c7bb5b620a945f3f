// weir-regression: 1
// target: checker
// compiler: weir
// fault: A loop's chain of timepoints starts at an immediate one instead of the caller's fence, so the first trip reads the argument too early.
util.func public @first_trip_ignores_caller_fence(%a: !stream.resource<external>, %ready: !hal.fence, %trips: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = stream.async.splat %zero : i32 -> !stream.resource<external>{%n}
  %start = stream.timepoint.import %ready : (!hal.fence) => !stream.timepoint
  %l:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %sum, %after = %start) -> (!stream.resource<external>, !stream.timepoint) {
    %y, %next = stream.async.execute await(%after) => with(%a as %in: !stream.resource<external>{%n}, %x as %z: !stream.resource<external>{%n}) -> %x{%n} {
      %d = stream.async.dispatch @ex::@accumulate(%in[%c0 to %n for %n], %z[%c0 to %n for %n]) : (!stream.resource<external>{%n}, !stream.resource<external>{%n}) -> %z{%n}
      stream.yield %d : !stream.resource<external>{%n}
    } => !stream.timepoint
    scf.yield %y, %next : !stream.resource<external>, !stream.timepoint
  }
  %r = stream.timepoint.await %l#1 => %l#0 : !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
