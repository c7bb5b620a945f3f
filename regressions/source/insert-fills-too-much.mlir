// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: An insert of one element into a matrix fills several.
// guilty: iree-stream-encode-host-tensors
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4x2xi32=4,5,6,7,8,9,10,11 4
// results: 4x2xi32=4,5,6,7,8,4,10,11
util.func public @main(%arg0: tensor<4x2xi32>, %arg1: i32) -> tensor<4x2xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %inserted = tensor.insert %arg1 into %arg0[%c2, %c1] : tensor<4x2xi32>
  util.return %inserted : tensor<4x2xi32>
}
