// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A transfer before a barrier is left outside every execute region.
// guilty: iree-stream-verify-lowering-to-async
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1] --iree-hal-local-target-device-backends=vmvx
// run-flags: --device=local-task --device=local-task
// inputs: 8xi32=36,37,38,39,40,41,42,43
// results: 4x2xi32=36,37,38,39,40,41,42,43
util.func public @main(%arg0: tensor<8xi32>) -> tensor<4x2xi32> {
  %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [4, 2] : tensor<8xi32> into tensor<4x2xi32>
  %0 = "flow.tensor.transfer"(%expanded) {target = #hal.device.promise<@device0>} : (tensor<4x2xi32>) -> tensor<4x2xi32>
  %1 = "flow.tensor.barrier"(%0) {target = #hal.device.promise<@device1>} : (tensor<4x2xi32>) -> tensor<4x2xi32>
  util.return %1 : tensor<4x2xi32>
}
