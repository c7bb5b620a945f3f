// expect: refuted value
util.func public @main(%a: i8, %b: i8) -> i8 {
  %r = arith.addi %a, %b overflow<nuw> : i8
  util.return %r : i8
}
