// weir-regression: 1
// target: checker
// compiler: weir
// fault: The clone that shields an imported buffer from a fill is removed, so the caller's buffer is overwritten.
util.func public @main(%view: !hal.buffer_view) -> !hal.buffer_view {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %c5_i32 = arith.constant 5 : i32
  %x = stream.tensor.import %view : !hal.buffer_view -> tensor<16xi32> in !stream.resource<external>{%c64}
  %own = stream.async.clone %x : !stream.resource<external>{%c64} -> !stream.resource<external>{%c64}
  %f = stream.async.fill %c5_i32, %own[%c0 to %c16 for %c16] : i32 -> %own as !stream.resource<external>{%c64}
  %spare = stream.async.clone %f : !stream.resource<external>{%c64} -> !stream.resource<external>{%c64}
  %r = stream.tensor.export %spare : tensor<16xi32> in !stream.resource<external>{%c64} -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}
