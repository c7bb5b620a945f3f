// weir-regression: 1
// target: checker
// compiler: weir
// fault: The outer module moves the kernel of a nested module from device @a to @b.
!r = !stream.resource<external>
 module attributes {stream.affinity = #hal.device.affinity<@a>} {
module @inner {
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %r : !r
}
}
}
