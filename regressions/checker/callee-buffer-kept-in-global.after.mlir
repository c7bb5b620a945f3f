// expect: unknown
util.global private mutable @state : !stream.resource<external>
util.func private @weights() -> !hal.buffer_view
util.func public @reset() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %v = util.call @weights() : () -> !hal.buffer_view
  %x = stream.tensor.import %v : !hal.buffer_view -> tensor<32xf32> in !stream.resource<external>{%n}
  util.global.store %x, @state : !stream.resource<external>
  util.return
}
util.func public @step() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %g = util.global.load @state : !stream.resource<external>
  %w = stream.async.dispatch @ex::@step(%g[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %g{%n}
  util.global.store %w, @state : !stream.resource<external>
  util.return
}
