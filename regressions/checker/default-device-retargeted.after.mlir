// expect: unknown
!r = !stream.resource<external>
module attributes {stream.affinity.default = #hal.device.affinity<@a>} {
 util.global private @a = #hal.device.target<"vulkan"> : !hal.device
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %r : !r
}
}
