// weir-regression: 1
// target: fold
// compiler: weir
// fault: placement: folds: work runs on another device
!r = !stream.resource<transient>
util.global private @device0 : !hal.device
util.func public @main(%lent: !r, %n: index, %x: i32) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i32
  %half = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %x, %lent[%c0 to %c8 for %c8] : i32 -> %lent as !r{%c16}
  %whole = stream.async.fill on(#hal.device.affinity<@device0, [0]>) %x, %half[%c8 to %c16 for %c8] : i32 -> %half as !r{%c16}
  %zeros = stream.async.constant on(#hal.device.affinity<@device0, [0]>) : !r{%c16} = dense<0> : tensor<16xi8>
  %dead = stream.async.splat on(#hal.device.affinity<@device0, [1]>) %zero : i32 -> !r{%c16}
  util.return %whole, %zeros : !r, !r
}
