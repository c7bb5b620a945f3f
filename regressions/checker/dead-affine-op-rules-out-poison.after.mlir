// expect: refuted value
util.func public @f(%a: index) -> i1 {
  %one = arith.constant 1 : index
  %yes = arith.constant true
  %s = arith.addi %a, %one overflow<nsw> : index
  util.return %yes : i1
}
