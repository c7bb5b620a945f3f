// weir-regression: 1
// target: checker
// compiler: weir
// fault: The conversion from flow exports the updated tensor in place of the one that was loaded.
util.global private mutable @acc = dense<5> : tensor<4xi32>
util.func public @main(%view: !hal.buffer_view, %i: index) -> !hal.buffer_view {
  %x = "hal.tensor.import"(%view) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, target_encoding = tensor<2xi32>}> : (!hal.buffer_view) -> tensor<2xi32>
  %old = util.global.load @acc : tensor<4xi32>
  %new = "flow.tensor.update"(%old, %i, %x) <{operandSegmentSizes = array<i32: 1, 0, 1, 1, 0>}> : (tensor<4xi32>, index, tensor<2xi32>) -> tensor<4xi32>
  util.global.store %new, @acc : tensor<4xi32>
  %r = "hal.tensor.export"(%old) <{source_encoding = tensor<4xi32>}> : (tensor<4xi32>) -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}
