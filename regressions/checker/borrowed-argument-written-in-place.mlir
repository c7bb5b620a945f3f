// weir-regression: 1
// target: checker
// compiler: weir
// fault: A tensor that is imported from an argument without being consumed is written in place once its clone is gone.
util.func public @borrowed_argument_written_in_place(%view: !hal.buffer_view) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a = stream.tensor.import %view : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  %c = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %w = stream.async.dispatch @ex::@scale(%c[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %c{%n}
  %r = stream.tensor.export %w : tensor<32xf32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}
