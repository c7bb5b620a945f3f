// weir-regression: 1
// target: checker
// compiler: weir
// fault: The barrier on a loop's result becomes an immediate timepoint, so the fence no longer waits for the loop's work.
util.func public @loop_barrier_replaced_by_immediate(%a: !stream.resource<external>, %trips: index, %done: !hal.fence) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c1 = arith.constant 1 : index
  %l = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %a) -> (!stream.resource<external>) {
    %y = stream.async.dispatch @ex::@step(%x[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
    scf.yield %y : !stream.resource<external>
  }
  %b, %t = stream.timepoint.barrier %l : !stream.resource<external>{%n} => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  %r = stream.tensor.export %b : tensor<32xf32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}
