// weir-regression: 1
// target: checker
// compiler: weir
// fault: A builtin fills more bytes than its result has.
util.func public @main(%v: i64) -> !stream.resource<external> {
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  %r = stream.async.splat %v : i64 -> !stream.resource<external>{%c64}
  util.return %r : !stream.resource<external>
}
