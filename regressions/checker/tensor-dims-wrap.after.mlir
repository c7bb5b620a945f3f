// expect: refuted bounds
!s = !stream.resource<staging>
util.func public @f(%v: i32) -> i32 {
  %i = arith.constant 4611686018427387904 : index
  %d = arith.constant 4611686018427387908 : index
  %n = arith.constant 16 : index
  %t = stream.tensor.splat %v : i32 -> tensor<?xi32>{%d} in !s{%n}
  %r = stream.tensor.load %t[%i] : tensor<?xi32>{%d} in !s{%n} -> i32
  util.return %r : i32
}
