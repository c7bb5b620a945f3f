util.func @main(%a: i8) -> i8 {
  %one = arith.constant 1 : i8
  %mask = arith.constant 127 : i8
  %low = arith.andi %a, %mask : i8
  %twice = arith.shli %low, %one : i8
  util.return %twice : i8
}
