// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns true for the largest a, where BEFORE returns false and only hands poison to an unused op without effects.
util.func public @f(%a: index) -> i1 {
  %one = arith.constant 1 : index
  %yes = arith.constant true
  %s = arith.addi %a, %one overflow<nsw> : index
  %d = util.cmp.eq %s, %one : index
  %w = arith.addi %a, %one : index
  %r = arith.cmpi slt, %a, %w : index
  util.return %r : i1
}
