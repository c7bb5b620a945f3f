// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER divides poison by -1.
util.func public @f(%a: i32) -> i32 {
  util.return %a : i32
}
