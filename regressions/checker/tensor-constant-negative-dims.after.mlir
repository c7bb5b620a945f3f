// expect: refuted bounds
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f() -> !r {
  %d = arith.constant -2 : index
  %k = stream.tensor.constant : tensor<?x?xi32>{%d, %d} in !r = dense<1> : tensor<2x2xi32>
  util.return %k : !r
}
