// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns false where BEFORE returns %c; BEFORE masks out every poison lane, so it is defined when %c is true.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%c: i1, %v: vector<2xi32>) -> (vector<2xi32>, i1) {
  %no = arith.constant false
  %p = ub.poison : vector<2xi32>
  %m = arith.constant dense<false> : vector<2xi1>
  %x = arith.select %c, %p, %v : vector<2xi32>
  %y = arith.select %m, %x, %v : vector<2xi1>, vector<2xi32>
  util.return %y, %c : vector<2xi32>, i1
}
