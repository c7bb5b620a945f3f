util.func @main(%a: i8) -> i8 {
  %twice = arith.addi %a, %a : i8
  util.return %twice : i8
}
