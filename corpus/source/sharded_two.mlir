// A layer sharded over two devices: each multiplies by its own columns, then the partial results are summed on the first.
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1]
util.func public @main(
    %input: tensor<4x16xf32> {iree.abi.affinity = #hal.device.promise<@device0>},
    %weights0: tensor<16x32xf32> {iree.abi.affinity = #hal.device.promise<@device0>},
    %weights1: tensor<16x32xf32> {iree.abi.affinity = #hal.device.promise<@device1>}
) -> (tensor<4x32xf32> {iree.abi.affinity = #hal.device.promise<@device0>}) {
  %zero = arith.constant 0.0 : f32
  %shape = tensor.empty() : tensor<4x32xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%shape : tensor<4x32xf32>) -> tensor<4x32xf32>

  %input0 = flow.tensor.barrier %input : tensor<4x16xf32> on #hal.device.promise<@device0>
  %product0 = linalg.matmul ins(%input0, %weights0 : tensor<4x16xf32>, tensor<16x32xf32>) outs(%cleared : tensor<4x32xf32>) -> tensor<4x32xf32>
  %sum0 = flow.tensor.barrier %product0 : tensor<4x32xf32> on #hal.device.promise<@device0>

  %input1 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device1>
  %product1 = linalg.matmul ins(%input1, %weights1 : tensor<4x16xf32>, tensor<16x32xf32>) outs(%cleared : tensor<4x32xf32>) -> tensor<4x32xf32>
  %part1 = flow.tensor.transfer %product1 : tensor<4x32xf32> to #hal.device.promise<@device0>
  %sum1 = arith.addf %sum0, %part1 : tensor<4x32xf32>
  util.return %sum1 : tensor<4x32xf32>
}
