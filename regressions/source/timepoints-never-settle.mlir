// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The passes that elide timepoints never reach a fixed point on a nest of loops.
// guilty: iree-stream-elide-timepoints
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=40,41,42,43 26 0
// results:
util.func public @main(%arg0: tensor<4xi32>, %arg1: i32, %arg2: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %0 = arith.muli %arg0, %arg0 : tensor<4xi32>
  scf.for %arg3 = %c0 to %arg2 step %c1 {
    %1 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %0) -> (tensor<4xi32>) {
      %inserted = tensor.insert %arg1 into %arg5[%c3] : tensor<4xi32>
      %2 = util.optimization_barrier %arg5 : tensor<4xi32>
      scf.yield %inserted : tensor<4xi32>
    }
  }
  util.return
}
