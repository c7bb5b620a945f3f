// weir-regression: 1
// target: fold
// compiler: weir
// fault: placement: folds: work runs on another device
module {
  util.global private @device3 : !hal.device
  util.global private @device4 : !hal.device
  util.func public @main(%arg0: i32) -> !stream.resource<transient> {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %0 = stream.async.dispatch on(#hal.device.affinity<@device3>) @kernels::@k3() : () -> !stream.resource<transient>{%c16}
    %1 = stream.async.splat on(#hal.device.affinity<@device4>) %arg0 : i32 -> !stream.resource<transient>{%c16}
    %2 = stream.async.update on(#hal.device.affinity<@device3>) %1, %0[%c0 to %c16] : !stream.resource<transient>{%c16} -> %0 as !stream.resource<transient>{%c16}
    util.return %2 : !stream.resource<transient>
  }
}
