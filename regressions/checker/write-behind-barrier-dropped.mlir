// weir-regression: 1
// target: checker
// compiler: weir
// fault: The dispatch that fills the caller's output buffer, and that the signalled fence stands for, is dropped.
util.func public @write_behind_barrier_dropped(%a: !stream.resource<external>, %out: !hal.buffer_view, %done: !hal.fence) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %o = stream.tensor.import %out : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  %w = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n], %o[%c0 to %n for %n]) : (!stream.resource<external>{%n}, !stream.resource<external>{%n}) -> %o{%n}
  %b, %t = stream.timepoint.barrier %w : !stream.resource<external>{%n} => !stream.timepoint
  stream.timepoint.chain_external %t => (%done : !hal.fence)
  util.return
}
