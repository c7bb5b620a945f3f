// weir-regression: 1
// target: checker
// compiler: weir
// fault: The module's default device changes, so all work without an affinity runs elsewhere.
module attributes {stream.affinity.default = #hal.device.affinity<@a>} {
util.func public @f(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
}
