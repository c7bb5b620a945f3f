// weir-regression: 1
// target: checker
// compiler: weir
// fault: A global is assigned before the assert that rejects the value, so a failed call leaves it changed.
util.global private mutable @length = 0 : index
util.func public @set(%x: index) {
  %limit = arith.constant 64 : index
  %ok = arith.cmpi ule, %x, %limit : index
  cf.assert %ok, "too long"
  util.global.store %x, @length : index
  util.return
}
util.func public @get() -> index {
  %x = util.global.load @length : index
  util.return %x : index
}
