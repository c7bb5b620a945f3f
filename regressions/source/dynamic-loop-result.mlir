// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The extent of a loop's result of dynamic shape is not resolved.
// guilty: iree-flow-cleanup-tensor-shapes
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 1x2xi32=47,48 0 4x2xi32=8,9,10,11,12,13,14,15
// results: 1x2xi32=47,48
util.func public @main(%arg0: tensor<?x2xi32>, %arg1: index, %arg2: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %arg0) -> (tensor<?x2xi32>) {
    scf.yield %arg2 : tensor<?x2xi32>
  }
  util.return %0 : tensor<?x2xi32>
}
