// expect: refuted race
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %r, %t = stream.async.execute with(%a as %x: !r{%n}) -> !r{%h} {
    %v = stream.async.concurrent with(%x as %p: !r{%n}) -> !r{%h} {
      %f = stream.tensor.fill %one, %p[%c0 for %c2] : i32 -> tensor<4xi32> in %p as !r{%n}
      %k = stream.async.slice %f[%h to %n] : !r{%n} -> !r{%h}
      stream.yield %k : !r{%h}
    }
    stream.yield %v : !r{%h}
  } => !stream.timepoint
  %w = stream.timepoint.await %t => %r : !r{%h}
  util.return %w : !r
}
