// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns the difference of two uninitialized words, where BEFORE returns 0.
!s = !stream.resource<staging>
util.func public @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = arith.constant 0 : i32
  util.return %r : i32
}
