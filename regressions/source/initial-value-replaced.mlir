// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: The one constant that is stored to a global replaces its initial value, which the first call reads.
// guilty: iree-util-fold-globals
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4
// results: 4xi32=49,50,51,52
util.global private mutable @state = dense<48> : tensor<4xi32>
util.func public @main(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %next = arith.constant dense<[15, 18, 21, 24]> : tensor<4xi32>
  %state = util.global.load @state : tensor<4xi32>
  util.global.store %next, @state : tensor<4xi32>
  %sum = arith.addi %state, %arg0 : tensor<4xi32>
  util.return %sum : tensor<4xi32>
}
