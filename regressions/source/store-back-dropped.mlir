// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A store that puts a loaded value back is dropped, though another store lies between.
// guilty: canonicalize
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs: 8xf32=14,15,16,17,18,19,20,21
// results: 8xf32=25,28,31,34,37,40,43,46
util.global private mutable @state0 = dense<[2.500000e+01, 2.800000e+01, 3.100000e+01, 3.400000e+01, 3.700000e+01, 4.000000e+01, 4.300000e+01, 4.600000e+01]> : tensor<8xf32>
util.func public @main(%arg0: tensor<8xf32>) -> tensor<8xf32> {
  %state0 = util.global.load @state0 : tensor<8xf32>
  util.global.store %arg0, @state0 : tensor<8xf32>
  util.global.store %state0, @state0 : tensor<8xf32>
  %state0_0 = util.global.load @state0 : tensor<8xf32>
  util.return %state0_0 : tensor<8xf32>
}
