// weir-regression: 1
// target: checker
// compiler: weir
// fault: The caller gets the storage of @state itself instead of a copy, so a later @step changes the tensor that it holds.
util.global private mutable @state : !stream.resource<external>
util.func public @get() -> !hal.buffer_view {
  %n = arith.constant 128 : index
  %g = util.global.load @state : !stream.resource<external>
  %c = stream.async.clone %g : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %r = stream.tensor.export %c : tensor<32xf32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %g = util.global.load @state : !stream.resource<external>
  %w = stream.async.dispatch @ex::@step(%g[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %g{%n}
  util.global.store %w, @state : !stream.resource<external>
  util.return
}
