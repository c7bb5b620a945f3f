// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER returns 1, but when off is 3001 the trip count is overwritten and BEFORE returns 100.
!s = !stream.resource<staging>
util.func public @f(%off: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %at = arith.constant 3001 : index
  %size = arith.constant 4096 : index
  %one = arith.constant 1 : i8
  %many = arith.constant 100 : i8
  %x = stream.resource.alloc uninitialized : !s{%size}
  stream.resource.store %one, %x[%at] : i8 -> !s{%size}
  stream.resource.store %many, %x[%off] : i8 -> !s{%size}
  %b = stream.resource.load %x[%at] : !s{%size} -> i8
  %n = arith.index_castui %b : i8 to index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%k = %c0) -> index {
    %j = arith.addi %k, %c1 : index
    scf.yield %j : index
  }
  %hit = arith.cmpi eq, %off, %at : index
  %left = arith.subi %n, %r : index
  %d = arith.select %hit, %left, %c0 : index
  %z = util.assume.int %d<umax = 0> : index
  util.return %r : index
}
