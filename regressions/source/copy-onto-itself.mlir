// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A copy from a tensor into itself gets no clone, so its ranges overlap.
// guilty: iree-stream-materialize-copy-on-write
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 0 1 3x2xi32=34,35,36,37,38,39
// results: 3x2xi32=36,37,38,39,38,39
util.func public @main(%arg0: index, %arg1: index, %arg2: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %extracted_slice = tensor.extract_slice %arg2[%arg1, 0] [2, 2] [1, 1] : tensor<3x2xi32> to tensor<2x2xi32>
  %inserted_slice = tensor.insert_slice %extracted_slice into %arg2[%arg0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<3x2xi32>
  util.return %inserted_slice : tensor<3x2xi32>
}
