// expect: refuted value
util.global private @g = 5 : i32
util.initializer {
  %v = arith.constant 7 : i32
  util.global.store %v, @g : i32
  util.return
}
util.func public @f() -> i32 {
  %v = arith.constant 5 : i32
  util.return %v : i32
}
