// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: Work in a loop is carried to the next trip without its timepoint, and is read before it has run.
// guilty: canonicalize
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 4xi32=5,6,7,8 10 3
// results: 4xi32=15,16,17,18
util.func public @main(%a: tensor<4xi32>, %b: tensor<4xi32>, %k: i32, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %new, %old = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %kept = util.optimization_barrier %x : tensor<4xi32>
    %filled = "flow.tensor.splat"(%k) : (i32) -> tensor<4xi32>
    scf.yield %filled, %kept : tensor<4xi32>, tensor<4xi32>
  }
  %sum = arith.addi %old, %b : tensor<4xi32>
  util.return %sum : tensor<4xi32>
}
