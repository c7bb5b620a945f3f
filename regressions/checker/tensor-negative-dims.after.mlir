// expect: refuted bounds
!s = !stream.resource<staging>
util.func public @f(%v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %i = arith.constant 3 : index
  %d = arith.constant -2 : index
  %n = arith.constant 16 : index
  %t = stream.tensor.splat %v : i32 -> tensor<?x?xi32>{%d, %d} in !s{%n}
  %r = stream.tensor.load %t[%c0, %i] : tensor<?x?xi32>{%d, %d} in !s{%n} -> i32
  util.return %r : i32
}
