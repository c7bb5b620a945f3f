// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER casts the resource of ones to the returned tensor, where BEFORE casts the resource of zeros.
!r = !stream.resource<external>
util.func public @f() -> tensor<4xi32> {
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %o = arith.constant 1 : i32
  %a = stream.async.splat %z : i32 -> !r{%n}
  %b = stream.async.splat %o : i32 -> !r{%n}
  %p = builtin.unrealized_conversion_cast %a : !r to tensor<4xi32>
  util.return %p : tensor<4xi32>
}
