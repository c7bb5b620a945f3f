// expect: refuted value
util.global private @k : i32
util.initializer {
  %v = arith.constant 2147483647 : i32
  %w = arith.addi %v, %v overflow<nsw> : i32
  %c = arith.cmpi eq, %v, %w : i32
  scf.if %c {
    util.global.store %v, @k : i32
  }
  util.return
}
util.func public @f() {
  util.return
}
