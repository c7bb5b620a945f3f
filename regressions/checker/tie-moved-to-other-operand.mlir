// weir-regression: 1
// target: checker
// compiler: weir
// fault: The result of a dispatch is tied to its second operand, while the same kernel still writes the first.
util.func public @tie_moved_to_other_operand(%in: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %a = stream.async.dispatch @ex::@make_a(%in[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  %b = stream.async.dispatch @ex::@make_b(%in[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<external>{%n}
  %r = stream.async.dispatch @ex::@accumulate(%a[%c0 to %n for %n], %b[%c0 to %n for %n]) : (!stream.resource<external>{%n}, !stream.resource<external>{%n}) -> %a{%n}
  util.return %r : !stream.resource<external>
}
