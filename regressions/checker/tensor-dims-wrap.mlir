// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER states a tensor of 2^62 + 4 words in 16 bytes, and loads element 2^62 of it.
!s = !stream.resource<staging>
util.func public @f(%v: i32) -> i32 {
  %i = arith.constant 0 : index
  %d = arith.constant 4 : index
  %n = arith.constant 16 : index
  %t = stream.tensor.splat %v : i32 -> tensor<?xi32>{%d} in !s{%n}
  %r = stream.tensor.load %t[%i] : tensor<?xi32>{%d} in !s{%n} -> i32
  util.return %r : i32
}
