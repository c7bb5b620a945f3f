// expect: refuted placement
!r = !stream.resource<transient>
util.global private @first : !hal.device
util.global private @second : !hal.device
util.func public @main(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %r = stream.async.dispatch on(#hal.device.affinity<@second>) @ex::@k(%a[%c0 to %c8 for %c8]) : (!r{%c8}) -> !r{%c8}
  util.return %r : !r
}
