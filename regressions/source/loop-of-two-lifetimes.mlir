// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A loop that starts from a constant and yields an argument gets two lifetimes.
// guilty: iree-stream-refine-usage
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4x2xi32=21,22,23,24,25,26,27,28 3
// results: 4x2xi32=21,22,23,24,25,26,27,28
util.global private @weight0 = dense<[[41, 44], [47, 50], [53, 56], [59, 62]]> : tensor<4x2xi32>
util.func public @main(%arg0: tensor<4x2xi32>, %arg1: index) -> tensor<4x2xi32> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %weight0 = util.global.load @weight0 : tensor<4x2xi32>
  %0 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %weight0) -> (tensor<4x2xi32>) {
    scf.yield %arg0 : tensor<4x2xi32>
  }
  util.return %0 : tensor<4x2xi32>
}
