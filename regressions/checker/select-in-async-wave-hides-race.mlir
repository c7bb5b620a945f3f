// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER puts a fill and a clone of the filled bytes in one wave, and the clone reads them through a select.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %b: !r, %c: i1) -> (!r, !r) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %r:2, %t = stream.async.execute with(%a as %x: !r{%n}, %b as %y: !r{%n}) -> (%a{%n}, !r{%n}) {
    %f = stream.async.fill %one, %x[%c0 to %n for %n] : i32 -> %x as !r{%n}
    %m = arith.select %c, %f, %y : !r
      %k = stream.async.clone %m : !r{%n} -> !r{%n}
      stream.yield %f, %k : !r{%n}, !r{%n}
  } => !stream.timepoint
  %w:2 = stream.timepoint.await %t => %r#0, %r#1 : !r{%n}, !r{%n}
  util.return %w#0, %w#1 : !r, !r
}
