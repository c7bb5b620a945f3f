// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A callee gets a timepoint argument, and its call in a loop does not.
// guilty: iree-stream-propagate-timepoints
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs:
// results:
util.global private mutable @state0 = dense<[21, 24, 27, 30, 33, 36]> : tensor<6xi32>
util.func private @callee1(%arg0: tensor<6xi32>, %arg1: index) -> (tensor<6xi32>, tensor<6xi32>, tensor<6xi32>) attributes {inlining_policy = #util.inline.never} {
  util.global.store %arg0, @state0 : tensor<6xi32>
  util.return %arg0, %arg0, %arg0 : tensor<6xi32>, tensor<6xi32>, tensor<6xi32>
}
util.func public @main() {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  scf.for %arg0 = %c0 to %c3 step %c1 {
    %state0 = util.global.load @state0 : tensor<6xi32>
    %0:3 = util.call @callee1(%state0, %arg0) : (tensor<6xi32>, index) -> (tensor<6xi32>, tensor<6xi32>, tensor<6xi32>)
  }
  util.return
}
