// weir-regression: 1
// target: checker
// compiler: weir
// fault: The function returns 2 instead of 1.
util.initializer {
  util.return
}
util.func public @"initializer#0"() -> i32 {
  %x = arith.constant 1 : i32
  util.return %x : i32
}
