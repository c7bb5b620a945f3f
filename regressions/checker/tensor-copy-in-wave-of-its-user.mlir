// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER reads the result of a tensor fill in the same wave as that fill.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %r, %t = stream.async.execute with(%a as %x: !r{%n}) -> !r{%h} {
      %f = stream.tensor.fill %one, %x[%c0 for %c2] : i32 -> tensor<4xi32> in %x as !r{%n}
      %k = stream.async.slice %f[%h to %n] : !r{%n} -> !r{%h}
      stream.yield %k : !r{%h}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %r : !r{%h}
  util.return %w : !r
}
