// weir-regression: 1
// target: checker
// compiler: weir
// fault: The fence that guards the caller's buffer is signalled while a loop still writes it; only the host waits for the loop.
util.func public @fence_signalled_while_output_is_written(%a: !stream.resource<external>, %trips: index, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c1 = arith.constant 1 : index
  %l = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %a) -> (!stream.resource<external>) {
    %y = stream.async.dispatch @ex::@step(%x[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %x{%n}
    scf.yield %y : !stream.resource<external>
  }
  %r, %t = stream.timepoint.barrier %l : !stream.resource<external>{%n} => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
