// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A sum over the rows of a small matrix of i8 does not compile for llvm-cpu.
// guilty: iree-codegen-verify-workgroup-distribution
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
// inputs: 4x2xi8=45,46,47,48,49,50,51,52
// results: 2xi8=-43,-36
util.func public @main(%arg0: tensor<4x2xi8>) -> tensor<2xi8> {
  %cst = arith.constant dense<[21, 24]> : tensor<2xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<4x2xi8>) outs(%cst : tensor<2xi8>) {
  ^bb0(%in: i8, %out: i8):
    %1 = arith.addi %in, %out : i8
    linalg.yield %1 : i8
  } -> tensor<2xi8>
  util.return %0 : tensor<2xi8>
}
