// weir-regression: 1
// target: checker
// compiler: weir
// fault: A clone of the second result of a dispatch without resource operands is replaced by the first result.
util.func public @main(%v: i32) -> !stream.resource<external> {
  %c64 = arith.constant 64 : index
  %d:2 = stream.async.dispatch @ex::@tables(%v) : (i32) -> (!stream.resource<transient>{%c64}, !stream.resource<transient>{%c64})
  %r = stream.async.clone %d#1 : !stream.resource<transient>{%c64} -> !stream.resource<external>{%c64}
  util.return %r : !stream.resource<external>
}
