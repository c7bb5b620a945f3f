// weir-regression: 1
// target: checker
// compiler: weir
// fault: A signal loses its wait, since a tensor import has waited for the same fence.
util.func public @main(%v: !hal.buffer_view, %wait: !hal.fence, %fence: !hal.fence) {
  %x = "hal.tensor.import"(%v, %wait) {target_encoding = tensor<4xf32>} : (!hal.buffer_view, !hal.fence) -> tensor<4xf32>
  %t = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint
  stream.timepoint.chain_external %t => (%fence : !hal.fence)
  util.return
}
