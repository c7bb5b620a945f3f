// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER puts a fill and a copy of the filled bytes in one wave, and the copy reads them through a select.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %b: !r, %o: !r, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %t = stream.cmd.execute with(%a as %x: !r{%n}, %b as %y: !r{%n}, %o as %z: !r{%n}) {
    stream.cmd.serial {
      stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n}
      %m = arith.select %c, %x, %y : !r
      stream.cmd.copy %m[%c0], %z[%c0], %n : !r{%n} -> !r{%n}
    }
  } => !stream.timepoint
  %w:3 = stream.timepoint.await %t => %a, %b, %o : !r{%n}, !r{%n}, !r{%n}
  util.return
}
