// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER makes a tensor of -2 by -2 elements and loads element [0, 3] of it.
!s = !stream.resource<staging>
util.func public @f(%v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %i = arith.constant 1 : index
  %d = arith.constant 2 : index
  %n = arith.constant 16 : index
  %t = stream.tensor.splat %v : i32 -> tensor<?x?xi32>{%d, %d} in !s{%n}
  %r = stream.tensor.load %t[%c0, %i] : tensor<?x?xi32>{%d, %d} in !s{%n} -> i32
  util.return %r : i32
}
