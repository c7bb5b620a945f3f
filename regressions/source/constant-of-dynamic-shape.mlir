// weir-regression: 1
// target: compile
// compiler: iree-compile
// fault: A constant that is cast to a dynamic shape gets no extents.
// guilty: iree-stream-conversion
// flags: --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx
// inputs:
// results: 4x2xi8=38,38,38,38,38,38,38,38
util.global private mutable @state0 : tensor<?x2xi8>
util.initializer {
  %cst = arith.constant dense<38> : tensor<4x2xi8>
  %cast = tensor.cast %cst : tensor<4x2xi8> to tensor<?x2xi8>
  util.global.store %cast, @state0 : tensor<?x2xi8>
  util.return
}
util.func public @main() -> tensor<?x2xi8> {
  %state0 = util.global.load @state0 : tensor<?x2xi8>
  util.return %state0 : tensor<?x2xi8>
}
