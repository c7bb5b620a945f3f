// expect: refuted race
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %b: !r, %c: i1) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %r:2, %t = stream.async.execute with(%a as %x: !r{%n}, %b as %y: !r{%n}) -> (%a{%n}, !r{%n}) {
    %v:2 = stream.async.concurrent with(%x as %p: !r{%n}, %y as %q: !r{%n}) -> (%x{%n}, !r{%n}) {
      %f = stream.async.fill %one, %p[%c0 to %n for %n] : i32 -> %p as !r{%n}
      %m = arith.select %c, %f, %q : !r
      %k = stream.async.clone %m : !r{%n} -> !r{%n}
      stream.yield %f, %k : !r{%n}, !r{%n}
    }
    stream.yield %v#0, %v#1 : !r{%n}, !r{%n}
  } => !stream.timepoint
  %w:2 = stream.timepoint.await %t => %r#0, %r#1 : !r{%n}, !r{%n}
  util.return %w#0, %w#1 : !r, !r
}
