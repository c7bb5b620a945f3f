// weir-regression: 1
// target: checker
// compiler: weir
// fault: An execute region states that its result has 64 bytes, and its dispatch writes 128 there.
util.func public @region_result_smaller_than_yield(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch @ex::@k(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
