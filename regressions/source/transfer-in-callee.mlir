// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A transfer in a callee leaves a conversion of types behind.
// guilty: iree-stream-conversion
// flags: --iree-hal-target-device=device0=local[0] --iree-hal-target-device=device1=local[1] --iree-hal-local-target-device-backends=vmvx
// run-flags: --device=local-task --device=local-task
// inputs: 4x2xi32=4,5,6,7,8,9,10,11 0
// results: 2xi32=4,4
util.global private mutable @state2 = dense<1> : tensor<4x2xi32>
util.func private @callee4(%arg0: tensor<4x2xi32>, %arg1: tensor<2xi32>, %arg2: index) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) attributes {inlining_policy = #util.inline.never} {
  %0 = "flow.tensor.transfer"(%arg1) {target = #hal.device.promise<@device0>} : (tensor<2xi32>) -> tensor<2xi32>
  util.return %0, %arg1, %arg1 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}
util.func public @main(%arg0: tensor<4x2xi32>, %arg1: index) -> tensor<2xi32> {
  %cst = arith.constant dense<0> : tensor<2xi32>
  %state2 = util.global.load @state2 : tensor<4x2xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%state2 : tensor<4x2xi32>) outs(%cst : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %2 = arith.addi %in, %out : i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  %1:3 = util.call @callee4(%arg0, %0, %arg1) : (tensor<4x2xi32>, tensor<2xi32>, index) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  util.return %1#0 : tensor<2xi32>
}
