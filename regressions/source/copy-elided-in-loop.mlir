// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The copy that each trip needs of a value from outside the loop is removed.
// guilty: iree-stream-elide-async-copies
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 2xi32=8,9 3
// results: 4xi32=2,4,8,9 2xi32=2,4
util.func public @main(%a: tensor<4xi32>, %s: tensor<2xi32>, %n: index) -> (tensor<4xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %twice = arith.addi %a, %a : tensor<4xi32>
  %head = tensor.extract_slice %twice[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%unused = %a) -> tensor<4xi32> {
    %updated = tensor.insert_slice %s into %twice[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %updated : tensor<4xi32>
  }
  util.return %last, %head : tensor<4xi32>, tensor<2xi32>
}
