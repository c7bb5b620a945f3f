// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER adds a division of 128 bits whose divisor may be zero.
util.func public @f(%a: i128, %b: i128) -> i128 {
  util.return %a : i128
}
