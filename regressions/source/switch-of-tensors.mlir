// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The yields of a switch are converted, and its results are not.
// guilty: iree-stream-conversion
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xf32=41,42,43,44 2 4xf32=12,13,14,15
// results: 4xf32=12,13,14,15
util.func public @main(%arg0: tensor<4xf32>, %arg1: index, %arg2: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.index_switch %arg1 -> tensor<4xf32> 
  case 1 {
    scf.yield %arg0 : tensor<4xf32>
  }
  case 2 {
    scf.yield %arg2 : tensor<4xf32>
  }
  default {
    scf.yield %arg0 : tensor<4xf32>
  }
  util.return %0 : tensor<4xf32>
}
