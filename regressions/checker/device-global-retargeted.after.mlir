// expect: unknown
util.global private @dev = #hal.device.target<"vulkan"> : !hal.device
util.func public @f(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r = stream.async.dispatch on(#hal.device.affinity<@dev>) @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
