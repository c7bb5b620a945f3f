// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: An argument is updated in place although it is also returned.
// guilty: iree-stream-materialize-copy-on-write
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 2xi32=8,9
// results: 4xi32=8,9,3,4 4xi32=1,2,3,4
util.func public @main(%a: tensor<4xi32>, %s: tensor<2xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %updated = tensor.insert_slice %s into %a[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  util.return %updated, %a : tensor<4xi32>, tensor<4xi32>
}
