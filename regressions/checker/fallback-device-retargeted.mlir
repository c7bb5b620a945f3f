// weir-regression: 1
// target: checker
// compiler: weir
// fault: @a is @b, which is now another device, so the kernel runs there.
!r = !stream.resource<external>
 util.global private @b = #hal.device.target<"local"> : !hal.device
util.global private @a = #hal.device.fallback<@b> : !hal.device
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch on(#hal.device.affinity<@a>) @ex::@k(%a[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %r : !r
}
