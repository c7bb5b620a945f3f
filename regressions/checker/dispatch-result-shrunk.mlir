// weir-regression: 1
// target: checker
// compiler: weir
// fault: The result of a dispatch shrinks from 128 bytes to the 64 that are read, so the kernel writes past its end.
util.func public @dispatch_result_shrunk(%a: !stream.resource<external>) -> !stream.resource<external> {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %m = stream.async.dispatch @ex::@make(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> !stream.resource<transient>{%n}
  %r = stream.async.dispatch @ex::@use(%m[%c0 to %c64 for %c64]) : (!stream.resource<transient>{%n}) -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
