// weir-regression: 1
// target: checker
// compiler: weir
// fault: A device that the affinity names is now another one.
!r = !stream.resource<external>
 util.global private @a = #hal.device.target<"local"> : !hal.device
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch on(#hal.device.optimal<[#hal.device.affinity<@a>]>) @ex::@k(%a[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %r : !r
}
