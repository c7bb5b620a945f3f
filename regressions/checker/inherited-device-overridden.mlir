// weir-regression: 1
// target: checker
// compiler: weir
// fault: A dispatch that inherits dev0 from its function is scheduled on dev1.
util.global private @dev0 : !hal.device
util.global private @dev1 : !hal.device

util.func public @inherited_device_overridden(%a: !stream.resource<external>) -> !stream.resource<external> attributes {stream.affinity = #hal.device.affinity<@dev0>} {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
