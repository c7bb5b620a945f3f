// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: Two calls give one argument of a callee different lifetimes.
// guilty: iree-stream-refine-usage
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 2x2xi32=14,15,16,17 4x2xi32=14,15,16,17,18,19,20,21 3 1
// results: 4x2xi32=196,225,224,255,288,323,400,441
util.func private @callee0(%arg0: tensor<4x2xi32>, %arg1: tensor<4x2xi32>, %arg2: index) -> (tensor<4x2xi32>, tensor<4x2xi32>) attributes {inlining_policy = #util.inline.never} {
  %0 = arith.muli %arg1, %arg0 : tensor<4x2xi32>
  util.return %0, %arg0 : tensor<4x2xi32>, tensor<4x2xi32>
}
util.func public @main(%arg0: tensor<2x2xi32>, %arg1: tensor<4x2xi32>, %arg2: index, %arg3: index) -> tensor<4x2xi32> {
  %0:2 = util.call @callee0(%arg1, %arg1, %arg2) : (tensor<4x2xi32>, tensor<4x2xi32>, index) -> (tensor<4x2xi32>, tensor<4x2xi32>)
  %inserted_slice = tensor.insert_slice %arg0 into %0#1[%arg3, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<4x2xi32>
  %1:2 = util.call @callee0(%inserted_slice, %arg1, %arg2) : (tensor<4x2xi32>, tensor<4x2xi32>, index) -> (tensor<4x2xi32>, tensor<4x2xi32>)
  util.return %1#0 : tensor<4x2xi32>
}
