// expect: unknown
util.func private @query() -> i32
util.global private @d : i32
util.initializer {
  %v = util.call @query() : () -> i32
  util.global.store %v, @d : i32
  util.return
}
util.global private @q : i32
util.initializer {
  %d = util.global.load @d : i32
  %k = arith.constant 100 : i32
  %q = arith.floordivsi %k, %d : i32
  util.global.store %q, @q : i32
  util.return
}
util.func public @f() -> i32 {
  %q = util.global.load @q : i32
  util.return %q : i32
}
