// A division leaves the branch that kept its divisor from being zero.
// weir-regression: 1
// target: checker
util.func public @main(%a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %safe = arith.cmpi ne, %b, %c0 : index
  %r = scf.if %safe -> index {
    %q = arith.divui %a, %b : index
    scf.yield %q : index
  } else {
    scf.yield %c0 : index
  }
  util.return %r : index
}
