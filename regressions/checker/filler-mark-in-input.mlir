// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns poison in place of 0.
util.func public @f() -> i32 {
  %r = arith.constant 0 : i32
  util.return %r : i32
}
