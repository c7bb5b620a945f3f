// weir-regression: 1
// target: checker
// compiler: weir
// fault: A subview of the target is folded into a parameter read, and its offset is added to the position in the parameter too.
util.func public @main(%x: !stream.resource<external>) -> !stream.resource<external> {
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c48 = arith.constant 48 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %c8_i64 = arith.constant 8 : i64
  %scope = util.buffer.constant : !util.buffer = "model"
  %key = util.buffer.constant : !util.buffer = "bias"
  %view = stream.resource.subview %x[%c64] : !stream.resource<external>{%c256} -> !stream.resource<external>{%c128}
  %r, %t = stream.async.parameter.read %scope::%key[%c8_i64] -> %view[%c16 to %c48 for %c32] : !stream.resource<external>{%c128} => !stream.timepoint
  %done = stream.timepoint.await %t => %r : !stream.resource<external>{%c128}
  util.return %done : !stream.resource<external>
}
