// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A circular dependency is reported for two slices after a loop.
// guilty: iree-stream-schedule-execution
// flags: --iree-hal-local-target-device-backends=vmvx --iree-hal-target-device=local
// inputs: 6xi32=5,6,7,8,9,10 1 0
// results: 2xi32=3,1
util.global private @weight0 = dense<[23, 26, 29, 32, 35, 38]> : tensor<6xi32>
util.func public @main(%arg0: tensor<6xi32>, %arg1: index, %arg2: i1) -> tensor<2xi32> {
  %0 = scf.while (%arg3 = %arg0) : (tensor<6xi32>) -> tensor<6xi32> {
    scf.condition(%arg2) %arg3 : tensor<6xi32>
  } do {
  ^bb0(%arg3: tensor<6xi32>):
    %weight0 = util.global.load @weight0 : tensor<6xi32>
    scf.yield %weight0 : tensor<6xi32>
  }
  %extracted_slice = tensor.extract_slice %0[0] [2] [1] : tensor<6xi32> to tensor<2xi32>
  %extracted_slice_0 = tensor.extract_slice %arg0[%arg1] [2] [1] : tensor<6xi32> to tensor<2xi32>
  %1 = arith.xori %extracted_slice, %extracted_slice_0 : tensor<2xi32>
  util.return %1 : tensor<2xi32>
}
