// expect: refuted
util.initializer {
  util.return
}
util.func public @"initializer#0"() -> i32 {
  %x = arith.constant 2 : i32
  util.return %x : i32
}
