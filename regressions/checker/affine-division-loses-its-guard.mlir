// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER divides by n in an affine.apply before it checks n, so it divides by zero when n is 0.
util.func public @f(%a: index, %n: index) -> index {
  %z = arith.constant 0 : index
  %ok = arith.cmpi sgt, %n, %z : index
  %r = scf.if %ok -> index {
    %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%a, %n]
    scf.yield %q : index
  } else {
    scf.yield %z : index
  }
  util.return %r : index
}
