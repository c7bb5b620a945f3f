// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A callee that returns an argument twice leaves a call's user without an operand.
// guilty: iree-util-ipo
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 8x2xi32=31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46 8x2xi32=43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58 3
// results: 8x2xi32=31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46
util.func private @callee0(%arg0: tensor<8x2xi32>, %arg1: tensor<8x2xi32>, %arg2: index) -> (tensor<8x2xi32>, tensor<8x2xi32>, tensor<8x2xi32>, i32) attributes {inlining_policy = #util.inline.never} {
  %c53_i32 = arith.constant 53 : i32
  util.return %arg1, %arg0, %arg1, %c53_i32 : tensor<8x2xi32>, tensor<8x2xi32>, tensor<8x2xi32>, i32
}
util.func public @main(%arg0: tensor<8x2xi32>, %arg1: tensor<8x2xi32>, %arg2: index) -> tensor<8x2xi32> {
  %0:4 = util.call @callee0(%arg1, %arg0, %arg2) : (tensor<8x2xi32>, tensor<8x2xi32>, index) -> (tensor<8x2xi32>, tensor<8x2xi32>, tensor<8x2xi32>, i32)
  util.return %0#2 : tensor<8x2xi32>
}
