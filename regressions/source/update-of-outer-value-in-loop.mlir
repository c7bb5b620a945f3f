// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: Each trip updates a value from outside the loop, and sees the updates of the trips before.
// guilty: iree-stream-materialize-copy-on-write
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 2xi32=8,9 3
// results: 4xi32=1,2,8,9
util.func public @main(%a: tensor<4xi32>, %s: tensor<2xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0> : tensor<4xi32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%unused = %zero) -> tensor<4xi32> {
    %updated = tensor.insert_slice %s into %a[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %updated : tensor<4xi32>
  }
  util.return %last : tensor<4xi32>
}
