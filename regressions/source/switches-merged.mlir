// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A crash, on two switches over one index.
// guilty: iree-util-apply-patterns
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 3 16xi32=12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27 6x2xi32=38,39,40,41,42,43,44,45,46,47,48,49
// results: 16xi32=12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27 6x2xi32=38,39,40,41,42,43,44,45,46,47,48,49
util.func public @main(%arg0: index, %arg1: tensor<16xi32>, %arg2: tensor<6x2xi32>) -> (tensor<16xi32>, tensor<6x2xi32>) {
  %cst = arith.constant dense<0> : tensor<6x2xi32>
  %0 = scf.index_switch %arg0 -> tensor<16xi32> 
  case 1 {
    %cst_0 = arith.constant dense<0> : tensor<16xi32>
    scf.yield %cst_0 : tensor<16xi32>
  }
  case 2 {
    scf.yield %arg1 : tensor<16xi32>
  }
  default {
    scf.yield %arg1 : tensor<16xi32>
  }
  %1 = scf.index_switch %arg0 -> tensor<6x2xi32> 
  case 1 {
    scf.yield %cst : tensor<6x2xi32>
  }
  case 2 {
    scf.yield %cst : tensor<6x2xi32>
  }
  default {
    scf.yield %arg2 : tensor<6x2xi32>
  }
  util.return %0, %1 : tensor<16xi32>, tensor<6x2xi32>
}
