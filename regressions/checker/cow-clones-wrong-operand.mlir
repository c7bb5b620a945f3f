// weir-regression: 1
// target: checker
// compiler: weir
// fault: A dispatch with a workload writes its first operand in place, and the protective clone is put on the second.
util.func public @main(%x: !stream.resource<transient>, %n: index) -> (!stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %a = stream.async.dispatch @ex::@first(%x[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %b = stream.async.dispatch @ex::@second(%x[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}) -> !stream.resource<transient>{%c64}
  %r = stream.async.dispatch @ex::@mix[%n](%a[%c0 to %c64 for %c64], %b[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%c64}, !stream.resource<transient>{%c64}) -> %a{%c64}
  util.return %a, %b, %r : !stream.resource<transient>, !stream.resource<transient>, !stream.resource<transient>
}
