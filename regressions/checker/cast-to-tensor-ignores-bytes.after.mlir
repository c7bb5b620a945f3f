// expect: unknown
!r = !stream.resource<external>
util.func public @f() -> tensor<4xi32> {
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %o = arith.constant 1 : i32
  %a = stream.async.splat %z : i32 -> !r{%n}
  %b = stream.async.splat %o : i32 -> !r{%n}
  %p = builtin.unrealized_conversion_cast %b : !r to tensor<4xi32>
  util.return %p : tensor<4xi32>
}
