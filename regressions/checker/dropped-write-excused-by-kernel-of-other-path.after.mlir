// expect: unknown
!r = !stream.resource<external>
!s = !stream.resource<staging>
util.func public @f(%u: i32, %v: i32, %c: i1) {
  %c0 = arith.constant 0 : index
  %h = arith.constant 8 : index
  %n = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %x = stream.async.splat %one : i32 -> !r{%n}
  scf.if %c {
    %g = stream.async.dispatch @e::@k(%x[%c0 to %n for %n], %u) : (!r{%n}, i32) -> !r{%n}
  }

  %k = stream.async.dispatch @e::@k(%x[%c0 to %n for %n], %u) : (!r{%n}, i32) -> !r{%n}
  util.return
}
