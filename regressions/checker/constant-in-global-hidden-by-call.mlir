// weir-regression: 1
// target: checker
// compiler: weir
// fault: A read-only constant is kept in a mutable global without the clone, and an external call before the return hides it.
util.func private @log()
util.global private mutable @state : !stream.resource<external>
util.func public @reset() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %b = util.buffer.constant : !util.buffer = dense<1> : tensor<32xi32>
  %x = stream.tensor.import %b : !util.buffer -> tensor<32xi32> in !stream.resource<external>{%n}
  %c = stream.async.clone %x : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  util.global.store %c, @state : !stream.resource<external>
  util.call @log() : () -> ()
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
