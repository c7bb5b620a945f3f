// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: With fences, the wrapper of a function loses its scalar results.
// guilty: iree-abi-wrap-entry-points
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx --iree-execution-model=async-external
// inputs: 4x2xi64=7,8,9,10,11,12,13,14 1
// results: 4x2xi64=7,8,9,10,11,12,13,14 1
util.func public @main(%arg0: tensor<4x2xi64>, %arg1: i32) -> (tensor<4x2xi64>, i32) {
  util.return %arg0, %arg1 : tensor<4x2xi64>, i32
}
