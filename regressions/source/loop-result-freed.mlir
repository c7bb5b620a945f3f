// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The result of a loop is freed, though after no trips it is its start value, which is read later.
// guilty: iree-stream-automatic-reference-counting
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 5 0
// results: 4xi32=6,8,10,12
util.func public @main(%a: tensor<4xi32>, %k: i32, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %twice = arith.addi %a, %a : tensor<4xi32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%unused = %twice) -> tensor<4xi32> {
    %filled = "flow.tensor.splat"(%k) : (i32) -> tensor<4xi32>
    scf.yield %filled : tensor<4xi32>
  }
  %square = arith.muli %last, %last : tensor<4xi32>
  %head = tensor.extract %square[%c0] : tensor<4xi32>
  %again = "flow.tensor.splat"(%head) : (i32) -> tensor<4xi32>
  %sum = arith.addi %again, %twice : tensor<4xi32>
  util.return %sum : tensor<4xi32>
}
