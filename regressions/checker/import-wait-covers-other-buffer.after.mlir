// expect: refuted race
util.func private @ext(!hal.buffer_view)
util.func public @main(%v: !hal.buffer_view, %w: !hal.buffer_view, %wait: !hal.fence) -> !stream.resource<external> {
  %c4 = arith.constant 16 : index
  %x = "hal.tensor.import"(%v, %wait) {target_encoding = tensor<4xf32>} : (!hal.buffer_view, !hal.fence) -> tensor<4xf32>
  %r = stream.tensor.import %w : !hal.buffer_view -> tensor<4xf32> in !stream.resource<external>{%c4}
  %c = stream.async.clone %r : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
  util.return %c : !stream.resource<external>
}
