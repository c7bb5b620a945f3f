// expect: unknown
// before-ties: value
util.func public @f(%out: !hal.buffer_view) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %x = stream.async.splat %one : i32 -> !stream.resource<external>{%n}
  %o = stream.tensor.import consume %out : !hal.buffer_view -> tensor<32xi32> in !stream.resource<external>{%n}
  %v = stream.tensor.export %x : tensor<32xi32> in !stream.resource<external>{%n} -> !hal.buffer_view
  util.return %v : !hal.buffer_view
}
