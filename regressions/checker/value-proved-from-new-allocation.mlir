// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns true for any %m, and its own unused allocation is taken as proof that %m is not negative.
util.func public @f(%m: index) -> i1 {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %one = arith.constant 1 : i32
  %ok = arith.cmpi sge, %m, %c0 : index
  util.return %ok : i1
}
