// weir-regression: 1
// target: checker
// compiler: weir
// fault: A division moves from @f to start-up, where it divides by zero even if @f is never called.
util.func private @query() -> i32
util.global private @d : i32
util.initializer {
  %v = util.call @query() : () -> i32
  util.global.store %v, @d : i32
  util.return
}
util.func public @f() -> i32 {
  %d = util.global.load @d : i32
  %k = arith.constant 100 : i32
  %q = arith.floordivsi %k, %d : i32
  util.return %q : i32
}
