// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: Two equal results become one, and one of them is then written in place.
// guilty: cse
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4x2xi8=50,51,52,53,54,55,56,57 2x2xi8=5,6,7,8 3 1
// results: 4x2xi8=0,0,0,0,0,0,0,0 4x2xi8=0,0,5,6,7,8,0,0
util.func public @main(%arg0: tensor<4x2xi8>, %arg1: tensor<2x2xi8>, %arg2: index, %arg3: index) -> (tensor<4x2xi8>, tensor<4x2xi8>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x2xi8>) outs(%arg0 : tensor<4x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    %1 = arith.subi %in, %out : i8
    linalg.yield %1 : i8
  } -> tensor<4x2xi8>
  %inserted_slice = tensor.insert_slice %arg1 into %0[%arg3, 0] [2, 2] [1, 1] : tensor<2x2xi8> into tensor<4x2xi8>
  util.return %0, %inserted_slice : tensor<4x2xi8>, tensor<4x2xi8>
}
