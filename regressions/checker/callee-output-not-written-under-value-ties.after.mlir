// expect: unknown
// before-ties: value
util.func private @buffer() -> !hal.buffer_view
util.func public @f(%u: !stream.resource<external>) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %h = arith.constant 64 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = arith.constant -1 : i32
  %now = stream.timepoint.immediate => !stream.timepoint
  %v = util.call @buffer() : () -> !hal.buffer_view
  %a = stream.tensor.import consume %v : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %b = stream.async.clone %a : !stream.resource<external>{%n} -> !stream.resource<external>{%n}
  %r = stream.async.update %u, %b[%c0 to %n] : !stream.resource<external>{%n} -> %b as !stream.resource<external>{%n}
  %e = stream.tensor.export %r : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %e : !hal.buffer_view
}
