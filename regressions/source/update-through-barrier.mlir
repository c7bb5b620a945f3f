// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: An update of a barrier's result changes the barrier's operand, which is read afterwards.
// guilty: iree-stream-materialize-copy-on-write
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 2xi32=8,9
// results: 4xi32=10,13,12,16
util.func public @main(%a: tensor<4xi32>, %s: tensor<2xi32>) -> tensor<4xi32> {
  %twice = arith.addi %a, %a : tensor<4xi32>
  %same = util.optimization_barrier %twice : tensor<4xi32>
  %updated = tensor.insert_slice %s into %same[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %sum = arith.addi %updated, %twice : tensor<4xi32>
  util.return %sum : tensor<4xi32>
}
