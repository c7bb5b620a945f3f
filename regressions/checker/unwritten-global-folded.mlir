// weir-regression: 1
// target: checker
// compiler: weir
// fault: A private mutable global that nothing assigns is replaced by its initial value.
util.global private mutable @pattern = 7 : i32
util.func public @unwritten_global_folded() -> !stream.resource<external> {
  %n = arith.constant 128 : index
  %x = util.global.load @pattern : i32
  %r = stream.async.splat %x : i32 -> !stream.resource<external>{%n}
  util.return %r : !stream.resource<external>
}
