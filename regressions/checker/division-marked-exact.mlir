// weir-regression: 1
// target: checker
// compiler: weir
// fault: A division that may leave a remainder is marked exact, which makes its result poison.
util.func public @division_marked_exact(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %r = arith.divui %x, %c3 : i32
  util.return %r : i32
}
