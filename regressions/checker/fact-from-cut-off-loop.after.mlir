// expect: bounded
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
  util.return %c1 : index
}
