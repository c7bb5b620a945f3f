// weir-regression: 1
// target: checker
// compiler: weir
// fault: A buffer is read without its wait, since a tensor import has waited for the same fence.
util.func private @ext(!hal.buffer_view)
util.func public @main(%v: !hal.buffer_view, %w: !hal.buffer_view, %wait: !hal.fence) -> !stream.resource<external> {
  %c4 = arith.constant 16 : index
  %x = "hal.tensor.import"(%v, %wait) {target_encoding = tensor<4xf32>} : (!hal.buffer_view, !hal.fence) -> tensor<4xf32>
  %t = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  %r = stream.tensor.import %w : !hal.buffer_view -> tensor<4xf32> in !stream.resource<external>{%c4}
  %s = stream.timepoint.await %t => %r : !stream.resource<external>{%c4}
  %c = stream.async.clone %s : !stream.resource<external>{%c4} -> !stream.resource<external>{%c4}
  util.return %c : !stream.resource<external>
}
