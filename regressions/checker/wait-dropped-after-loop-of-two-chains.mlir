// weir-regression: 1
// target: checker
// compiler: weir
// fault: A loop updates the two halves of a buffer on two chains of timepoints, and the output returns it without waiting for either.
util.func public @wait_dropped_after_loop_of_two_chains(%a: !stream.resource<external>, %trips: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %now = stream.timepoint.immediate => !stream.timepoint
  %l:3 = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %a, %low = %now, %high = %now) -> (!stream.resource<external>, !stream.timepoint, !stream.timepoint) {
    %y, %low1 = stream.async.execute await(%low) => with(%x as %p: !stream.resource<external>{%n}) -> %x{%n} {
      %d = stream.async.dispatch @ex::@low(%p[%c0 to %c64 for %c64]) : (!stream.resource<external>{%n}) -> %p{%n}
      stream.yield %d : !stream.resource<external>{%n}
    } => !stream.timepoint
    %z, %high1 = stream.async.execute await(%high) => with(%y as %p: !stream.resource<external>{%n}) -> %y{%n} {
      %d = stream.async.dispatch @ex::@high(%p[%c64 to %n for %c64]) : (!stream.resource<external>{%n}) -> %p{%n}
      stream.yield %d : !stream.resource<external>{%n}
    } => !stream.timepoint
    scf.yield %z, %low1, %high1 : !stream.resource<external>, !stream.timepoint, !stream.timepoint
  }
  %t = stream.timepoint.join max(%l#1, %l#2) => !stream.timepoint
  %r = stream.timepoint.await %t => %l#0 : !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
