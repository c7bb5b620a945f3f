// expect: proved
util.func public @main(%x: index) -> index {
  %c8 = arith.constant 8 : index
  %ok = arith.cmpi ult, %x, %c8 : index
  cf.assert %ok, "too large"
  %y = util.assume.int %x<umax = 7> : index
  util.return %y : index
}
