// A sum that may wrap is marked as one that does not.
// weir-regression: 1
// target: checker
util.func public @main(%a: i8, %b: i8) -> i8 {
  %r = arith.addi %a, %b : i8
  util.return %r : i8
}
