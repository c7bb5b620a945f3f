// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER stores %a to the added global, so a second call returns the first call's %a and not 2.

util.func public @main(%a: i32) -> i32 {
  %y = arith.constant 2 : i32
  
  util.return %y : i32
}
