// A layer sharded over eight devices: each multiplies by its own columns, then the partial results are summed on the first.
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1] --iree-hal-target-device=device2=local[2] --iree-hal-target-device=device3=local[3] --iree-hal-target-device=device4=local[4] --iree-hal-target-device=device5=local[5] --iree-hal-target-device=device6=local[6] --iree-hal-target-device=device7=local[7]
util.func public @main(
    %input: tensor<4x16xf32> {iree.abi.affinity = #hal.device.promise<@device0>},
    %weights0: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device0>},
    %weights1: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device1>},
    %weights2: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device2>},
    %weights3: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device3>},
    %weights4: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device4>},
    %weights5: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device5>},
    %weights6: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device6>},
    %weights7: tensor<16x8xf32> {iree.abi.affinity = #hal.device.promise<@device7>}
) -> (tensor<4x8xf32> {iree.abi.affinity = #hal.device.promise<@device0>}) {
  %zero = arith.constant 0.0 : f32
  %shape = tensor.empty() : tensor<4x8xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%shape : tensor<4x8xf32>) -> tensor<4x8xf32>

  %input0 = flow.tensor.barrier %input : tensor<4x16xf32> on #hal.device.promise<@device0>
  %product0 = linalg.matmul ins(%input0, %weights0 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %sum0 = flow.tensor.barrier %product0 : tensor<4x8xf32> on #hal.device.promise<@device0>

  %input1 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device1>
  %product1 = linalg.matmul ins(%input1, %weights1 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part1 = flow.tensor.transfer %product1 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum1 = arith.addf %sum0, %part1 : tensor<4x8xf32>

  %input2 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device2>
  %product2 = linalg.matmul ins(%input2, %weights2 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part2 = flow.tensor.transfer %product2 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum2 = arith.addf %sum1, %part2 : tensor<4x8xf32>

  %input3 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device3>
  %product3 = linalg.matmul ins(%input3, %weights3 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part3 = flow.tensor.transfer %product3 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum3 = arith.addf %sum2, %part3 : tensor<4x8xf32>

  %input4 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device4>
  %product4 = linalg.matmul ins(%input4, %weights4 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part4 = flow.tensor.transfer %product4 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum4 = arith.addf %sum3, %part4 : tensor<4x8xf32>

  %input5 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device5>
  %product5 = linalg.matmul ins(%input5, %weights5 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part5 = flow.tensor.transfer %product5 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum5 = arith.addf %sum4, %part5 : tensor<4x8xf32>

  %input6 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device6>
  %product6 = linalg.matmul ins(%input6, %weights6 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part6 = flow.tensor.transfer %product6 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum6 = arith.addf %sum5, %part6 : tensor<4x8xf32>

  %input7 = flow.tensor.transfer %input : tensor<4x16xf32> to #hal.device.promise<@device7>
  %product7 = linalg.matmul ins(%input7, %weights7 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%cleared : tensor<4x8xf32>) -> tensor<4x8xf32>
  %part7 = flow.tensor.transfer %product7 : tensor<4x8xf32> to #hal.device.promise<@device0>
  %sum7 = arith.addf %sum6, %part7 : tensor<4x8xf32>
  util.return %sum7 : tensor<4x8xf32>
}
