// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A callee's result that is one of its arguments is replaced by the wrong one.
// guilty: iree-util-ipo
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=12,13,14,15 4xi32=14,15,16,17 0
// results: 4xi32=14,15,16,17
util.func private @callee0(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>, %arg2: index) -> (tensor<4xi32>, tensor<4xi32>) attributes {inlining_policy = #util.inline.never} {
  %c0 = arith.constant 0 : index
  %0 = scf.while (%arg3 = %arg1) : (tensor<4xi32>) -> tensor<4xi32> {
    %1 = arith.cmpi ult, %c0, %arg2 : index
    scf.condition(%1) %arg3 : tensor<4xi32>
  } do {
  ^bb0(%arg3: tensor<4xi32>):
    scf.yield %arg0 : tensor<4xi32>
  }
  util.return %0, %arg0 : tensor<4xi32>, tensor<4xi32>
}
util.func public @main(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>, %arg2: index) -> tensor<4xi32> {
  %0:2 = util.call @callee0(%arg0, %arg1, %arg2) : (tensor<4xi32>, tensor<4xi32>, index) -> (tensor<4xi32>, tensor<4xi32>)
  %1:2 = util.call @callee0(%0#1, %0#1, %arg2) : (tensor<4xi32>, tensor<4xi32>, index) -> (tensor<4xi32>, tensor<4xi32>)
  util.return %0#0 : tensor<4xi32>
}
