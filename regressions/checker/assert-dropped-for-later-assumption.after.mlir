// expect: refuted
util.func public @main(%x: index) -> index {
  %c8 = arith.constant 8 : index
  %ok = arith.cmpi ult, %x, %c8 : index
  %y = util.assume.int %x<umax = 7> : index
  %r = arith.remui %y, %c8 : index
  util.return %r : index
}
