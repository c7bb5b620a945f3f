// expect: refuted
util.func public @main(%x: index) -> index {
  %y = util.assume.int %x<umax = 15> : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %d = arith.subi %y, %c8 : index
  %r = arith.divui %d, %c4 : index
  util.return %r : index
}
