// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER puts two fills of the same bytes in one wave, the second through a select.
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%a: !r, %b: !r, %c: i1) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %t = stream.cmd.execute with(%a as %x: !r{%n}, %b as %y: !r{%n}) {
    stream.cmd.serial {
      stream.cmd.fill %one, %x[%c0 for %n] : i32 -> !r{%n}
      %m = arith.select %c, %x, %y : !r
      stream.cmd.fill %nine, %m[%c0 for %n] : i32 -> !r{%n}
    }
  } => !stream.timepoint
  %w:2 = stream.timepoint.await %t => %a, %b : !r{%n}, !r{%n}
  util.return
}
