// expect: proved
util.func public @main(%a: i8, %b: i8) -> (i8, i8) {
  %c4 = arith.constant 4 : i8
  %x = util.assume.int %a<umax = 63> : i8
  %y = util.assume.int %b<umin = 63, umax = 64> : i8
  %x4 = arith.muli %x, %c4 : i8
  %y4 = arith.muli %y, %c4 : i8
  %p = arith.divui %x4, %c4 : i8
  %q = arith.divui %y4, %c4 : i8
  util.return %x, %q : i8, i8
}
