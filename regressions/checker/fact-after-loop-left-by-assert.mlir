// weir-regression: 1
// target: checker
// compiler: weir
// fault: With %d = 0, BEFORE fails its assert in trip %n, and AFTER divides by zero.
util.func public @f(%n: index, %d: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant true
  %r = scf.while (%i = %c0) : (index) -> index {
    scf.condition(%t) %i : index
  } do {
  ^bb0(%j: index):
    %ok = arith.cmpi ult, %j, %n : index
    cf.assert %ok, "done"
    %k = arith.addi %j, %c1 : index
    scf.yield %k : index
  }
  %q = arith.divui %n, %d : index
  util.return %q : index
}
