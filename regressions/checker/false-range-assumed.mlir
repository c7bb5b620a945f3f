// weir-regression: 1
// target: checker
// compiler: weir
// fault: The output assumes that an unconstrained argument is at most 16.
util.func public @false_range_assumed(%a: !stream.resource<external>, %count: index) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %r = stream.async.dispatch @ex::@k[%count](%a[%c0 to %n for %n], %count) : (!stream.resource<external>{%n}, index) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
