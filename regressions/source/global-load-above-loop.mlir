// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A load of a global moves above the loop that stores it, before the flow phase.
// guilty: iree-util-simplify-global-accesses
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 4xi32=1,2,3,4 1
// results: 4xi32=1,2,3,4
util.global private mutable @state = dense<7> : tensor<4xi32>
util.func public @main(%a: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    util.global.store %a, @state : tensor<4xi32>
  }
  %state = util.global.load @state : tensor<4xi32>
  util.return %state : tensor<4xi32>
}
