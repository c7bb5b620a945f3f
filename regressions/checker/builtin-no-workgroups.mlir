// weir-regression: 1
// target: checker
// compiler: weir
// fault: A builtin would fill its span, but runs no workgroup.
util.func public @main(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %c81985529216486895_i64 = arith.constant 81985529216486895 : i64
  %r = stream.async.fill %c81985529216486895_i64, %x[%c64 to %c128 for %c64] : i64 -> %x as !stream.resource<external>{%c256}
  util.return %r : !stream.resource<external>
}
