// expect: refuted
util.func public @main(%c: i1, %x: index) -> (index, index) {
  %c16 = arith.constant 16 : index
  %r = scf.if %c -> index {
    %y = util.assume.int %x<udiv = 16> : index
    %inner = util.align %y, %c16 : index
    scf.yield %inner : index
  } else {
    scf.yield %c16 : index
  }
  util.return %r, %x : index, index
}
