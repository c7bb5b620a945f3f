// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A clone moves after an update of its source.
// guilty: iree-stream-schedule-concurrency
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1] --iree-hal-local-target-device-backends=vmvx
// run-flags: --device=local-task --device=local-task
// inputs: 6xi32=43,44,45,46,47,48 4xi32=33,34,35,36
// results: 6xi32=0,0,0,0,0,0 6xi32=33,34,35,36,94,96 6xi32=86,88,90,92,94,96
util.func public @main(%arg0: tensor<6xi32>, %arg1: tensor<?xi32>) -> (tensor<6xi32>, tensor<6xi32>, tensor<6xi32>) {
  %c0 = arith.constant 0 : index
  %0 = arith.addi %arg0, %arg0 : tensor<6xi32>
  %1 = "flow.tensor.transfer"(%0) {target = #hal.device.promise<@device0>} : (tensor<6xi32>) -> tensor<6xi32>
  %dim = tensor.dim %arg1, %c0 : tensor<?xi32>
  %inserted_slice = tensor.insert_slice %arg1 into %0[0] [%dim] [1] : tensor<?xi32> into tensor<6xi32>
  %2 = arith.subi %arg0, %arg0 : tensor<6xi32>
  util.return %2, %inserted_slice, %1 : tensor<6xi32>, tensor<6xi32>, tensor<6xi32>
}
