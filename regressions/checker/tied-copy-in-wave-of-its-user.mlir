// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER reads the copy that a fill makes in the same wave as that fill.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %r, %t = stream.async.execute with(%a as %x: !r{%n}) -> !r{%h} {
      %f = stream.async.fill %one, %x[%c0 to %h for %h] : i32 -> %x as !r{%n}
      %k = stream.async.slice %f[%h to %n] : !r{%n} -> !r{%h}
      stream.yield %k : !r{%h}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %r : !r{%h}
  util.return %w : !r
}
