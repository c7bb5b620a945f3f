// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A crash, on a loop inside the test of a loop that carries nothing.
// guilty: iree-stream-conversion
// flags: --iree-hal-local-target-device-backends=vmvx --iree-hal-target-device=local
// inputs: 2x2xf32=37,38,39,40 2x2xf32=6,7,8,9 0
// results: 2x2xf32=37,38,39,40
util.func public @main(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xf32>, %arg2: i1) -> tensor<2x2xf32> {
  %0 = scf.while : () -> tensor<2x2xf32> {
    %1 = scf.while (%arg3 = %arg0) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
      scf.condition(%arg2) %arg3 : tensor<2x2xf32>
    } do {
    ^bb0(%arg3: tensor<2x2xf32>):
      scf.yield %arg1 : tensor<2x2xf32>
    }
    scf.condition(%arg2) %1 : tensor<2x2xf32>
  } do {
  ^bb0(%arg3: tensor<2x2xf32>):
    scf.yield
  }
  util.return %0 : tensor<2x2xf32>
}
