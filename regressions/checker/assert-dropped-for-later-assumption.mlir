// weir-regression: 1
// target: checker
// compiler: weir
// fault: An assert is dropped on the strength of an assumption that is reached only if the assert holds.
util.func public @main(%x: index) -> index {
  %c8 = arith.constant 8 : index
  %ok = arith.cmpi ult, %x, %c8 : index
  cf.assert %ok, "too large"
  %y = util.assume.int %x<umax = 7> : index
  %r = arith.remui %y, %c8 : index
  util.return %r : index
}
