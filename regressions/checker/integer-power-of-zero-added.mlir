// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds a math.ipowi, which divides by zero when a is 0 and k is -1.
util.func public @f(%a: i32, %k: i32) -> i32 {
  %z = arith.constant 0 : i32
  util.return %a : i32
}
