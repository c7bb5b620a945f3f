// expect: proved
util.func public @main(%x: index) -> index {
  %y = util.assume.int %x<umax = 15> : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %d = arith.divui %y, %c4 : index
  %r = arith.subi %d, %c2 : index
  util.return %r : index
}
