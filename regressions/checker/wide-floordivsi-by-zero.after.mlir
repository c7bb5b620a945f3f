// expect: refuted value
util.func public @f(%a: i128, %b: i128) -> i128 {
  %r = arith.floordivsi %a, %b : i128
  util.return %a : i128
}
